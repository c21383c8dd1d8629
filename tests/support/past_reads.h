/* Answers a read of a match's past from its whole log, as a worker does from its history. */
#pragma once

#include "common/base/message.h"
#include "common/record/history_reads.h"

/* The reply lies in the call's arena. */
static inline status_t read_past(const match_t *match, entries_t entries, const match_call_t *call,
                                 ProtobufCMessage **reply, problem_t *problem) {
    read_t read;
    unsigned parts = 0;
    TRY(history_read_begin(match, call, &read, &parts, problem));
    history_t *history =
        parts ? history_new(match->id, parts | (match->undo ? HISTORY_UNDO : 0), call->keys) : NULL;
    status_t status = STATUS_OK;
    for (size_t i = 0; history && i < entries.count && status == STATUS_OK; i++)
        status = history_add(history, entries.items[i], problem);
    buffer_t answer = {0};
    if (status == STATUS_OK) status = history_read_answer(&read, history, &answer, problem);
    const ProtobufCMessage *empty = read.reply;
    *reply = message_unpack(call->arena, empty->descriptor, buffer_bytes(&answer));
    buffer_fini(&answer);
    history_destroy(&history);
    return status;
}
