#include "common/record/conversation.h"

#include "common/base/message.h"
#include "common/match/abuse.h"
#include "common/match/limits.h"

static uint32_t report_id(const read_t *read) {
    return ((const Hap__V1__ReadReportRequest *)read->request)->report_id;
}

status_t conversation_check(const read_t *read, unsigned *parts, problem_t *problem) {
    *parts = HISTORY_CHAT;
    return abuse_check_id(read->match, report_id(read), problem);
}

static Hap__V1__ChatLine *line_at(const read_t *read, const history_t *history, size_t index) {
    arena_t *arena = read->arena;
    const chat_message_t *message = messages_at(read->match, index);
    Hap__V1__ChatLine *line =
        MESSAGE_UNPACK(arena, hap__v1__chat_line, history_chat_line(history, index));
    line->message_id = messages_id(message, arena);
    line->at = timestamp_new(arena, message->at_ms);
    line->author = abuse_describe_author(read->match, message, read->call->keys, arena);
    line->deleted = message->is_deleted;
    if (line->deleted) line->text = "";
    return line;
}

status_t conversation_read(const read_t *read, const history_t *history, buffer_t *out,
                           problem_t *problem) {
    (void)out, (void)problem;
    const match_t *match = read->match;
    Hap__V1__ReadReportResponse *reply = read->reply;
    reply->report = abuse_describe(match, report_id(read), read->call->keys, read->arena);
    size_t reported = match->chat.reports[report_id(read) - 1].message;
    const chat_message_t *centre = messages_at(match, reported);

    size_t index = reported;
    for (unsigned before = 0; index > 0 && before < ABUSE_CONTEXT_LINES;)
        before += messages_share_conversation(centre, messages_at(match, --index));
    for (unsigned after = 0; index < messages_count(match) && after < ABUSE_CONTEXT_LINES;
         index++) {
        if (!messages_share_conversation(centre, messages_at(match, index))) continue;
        Hap__V1__ChatLine *line = line_at(read, history, index);
        line->reported = index == reported;
        ARENA_PUSH(read->arena, reply, lines, line);
        after += index > reported;
    }
    return STATUS_OK;
}
