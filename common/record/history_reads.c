#include "common/record/history_reads.h"

#include <assert.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/base/wire.h"
#include "common/match/access.h"
#include "common/match/events.h"
#include "common/match/limits.h"
#include "common/match/reads.h"
#include "common/match/result.h"
#include "common/record/conversation.h"
#include "common/record/picture_read.h"
#include "common/record/report.h"

/* Encoded messages in a row read as one, so an answer is what the history holds, and `read->reply`
 * for the rest. */

static uint32_t events_after(const read_t *read) {
    uint32_t after = ((const Hap__V1__ListEventsRequest *)read->request)->after;
    uint32_t last = event_last_seq(read->match, &read->viewer);
    return last > after ? last - after : 0;
}

static status_t check_events(const read_t *read, unsigned *parts, problem_t *problem) {
    (void)problem;
    *parts = events_after(read) ? HISTORY_EVENTS : 0;
    return STATUS_OK;
}

static void append_events(const read_t *read, const history_t *history, uint32_t after,
                          uint32_t count, buffer_t *out) {
    event_reader_t reader;
    if (!event_reader_open(&reader, history_events(history), read->match, &read->viewer, after))
        return;
    while (count-- > 0 && event_reader_append(&reader, out)) continue;
}

static status_t list_events(const read_t *read, const history_t *history, buffer_t *out,
                            problem_t *problem) {
    (void)problem;
    uint32_t after = ((const Hap__V1__ListEventsRequest *)read->request)->after;
    if (events_after(read)) append_events(read, history, after, EVENTS_PAGE_SIZE, out);
    ((Hap__V1__ListEventsResponse *)read->reply)->more = events_after(read) > EVENTS_PAGE_SIZE;
    return STATUS_OK;
}

static bool has_rounds(const match_t *match) {
    return match->reported_phase || match->is_corrected;
}

static status_t check_rounds(const read_t *read, unsigned *parts, problem_t *problem) {
    (void)problem;
    *parts = has_rounds(read->match) ? HISTORY_ROUNDS : 0;
    return STATUS_OK;
}

static status_t list_rounds(const read_t *read, const history_t *history, buffer_t *out,
                            problem_t *problem) {
    (void)problem;
    enum { ROUNDS_FIELD = 1 };
    size_t count = has_rounds(read->match) ? history_round_count(history) : 0;
    size_t after = ((const Hap__V1__ListRoundsRequest *)read->request)->after;
    unsigned seat = access_visible_seat(read->match, &read->viewer);
    size_t index = after;
    for (; index < count && index - after < ROUNDS_PAGE_SIZE; index++)
        wire_append_bytes(out, ROUNDS_FIELD, history_round(history, index, seat));
    ((Hap__V1__ListRoundsResponse *)read->reply)->more = index < count;
    return STATUS_OK;
}

static bool asks_for_latest(const read_t *read) {
    const Hap__V1__GetReportRequest *request = read->request;
    return !request->round && notation_is_blank(request->phase);
}

/* If a match got its result in the middle of a phase, the latest report is of that result. */
static bool asks_for_early_end(const read_t *read) {
    const match_t *match = read->match;
    return asks_for_latest(read) &&
           (match->is_won_by_forfeit || result_is_aborted_by_player(match));
}

static status_t check_report(const read_t *read, unsigned *parts, problem_t *problem) {
    *parts = asks_for_early_end(read) ? 0 : HISTORY_REPORTS;
    if (!asks_for_latest(read) || asks_for_early_end(read) || read->match->reported_phase)
        return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_REPORT_NONE_YET);
}

static status_t get_report(const read_t *read, const history_t *history, buffer_t *out,
                           problem_t *problem) {
    const match_t *match = read->match;
    if (asks_for_early_end(read)) {
        buffer_t text = {0};
        report_early_end(match, read->arena, &text);
        Hap__V1__GetReportResponse *reply = (Hap__V1__GetReportResponse *)read->reply;
        reply->text = arena_string(read->arena, buffer_text(&text));
        reply->round = match->round;
        buffer_fini(&text);
        return STATUS_OK;
    }
    unsigned seat = access_visible_seat(match, &read->viewer);
    if (asks_for_latest(read))
        return history_report(history, match->reported_phase, match->reported_round, seat, out,
                              problem);
    const Hap__V1__GetReportRequest *request = read->request;
    const phase_t *phase = match->game->record->round_phase;
    if (!notation_is_blank(request->phase))
        TRY(read_reported_phase(read, request->phase, &phase, problem));
    return history_report(history, phase, request->round, seat, out, problem);
}

static status_t check_secrets(const read_t *read, unsigned *parts, problem_t *problem) {
    *parts = HISTORY_SECRETS;
    if (match_is_over(read->match)) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HISTORY_NOT_OVER);
}

static status_t get_secrets(const read_t *read, const history_t *history, buffer_t *out,
                            problem_t *problem) {
    const match_t *match = read->match;
    const game_record_t *record = match->game->record;
    const Hap__V1__GetHistoryRequest *request = read->request;
    const phase_t *phase = request->round ? record->round_phase : record->round_zero;
    if (!notation_is_blank(request->phase))
        TRY(read_reported_phase(read, request->phase, &phase, problem));
    if (match->reported_phase == record->round_phase)
        ((Hap__V1__GetHistoryResponse *)read->reply)->rounds = match->reported_round;
    return history_secrets(history, phase, request->round, out, problem);
}

static status_t check_export(const read_t *read, unsigned *parts, problem_t *problem) {
    *parts = HISTORY_EXPORT;
    if (match_is_over(read->match)) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_EXPORT_NOT_OVER);
}

static status_t get_export(const read_t *read, const history_t *history, buffer_t *out,
                           problem_t *problem) {
    (void)read, (void)problem;
    bytes_t response = history_export(history);
    buffer_append(out, response.data, response.size);
    return STATUS_OK;
}

typedef struct {
    const ProtobufCMessageDescriptor *request;
    status_t (*check)(const read_t *read, unsigned *parts, problem_t *problem);
    status_t (*answer)(const read_t *read, const history_t *history, buffer_t *out,
                       problem_t *problem);
} history_reader_t;

static const history_reader_t readers[] = {
    {&hap__v1__list_events_request__descriptor, check_events, list_events},
    {&hap__v1__list_rounds_request__descriptor, check_rounds, list_rounds},
    {&hap__v1__get_report_request__descriptor, check_report, get_report},
    {&hap__v1__get_picture_request__descriptor, picture_read_check, picture_read_answer},
    {&hap__v1__get_history_request__descriptor, check_secrets, get_secrets},
    {&hap__v1__export_request__descriptor, check_export, get_export},
    {&hap__v1__read_report_request__descriptor, conversation_check, conversation_read},
};

static const history_reader_t *reader_of(const ProtobufCMessage *request) {
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (readers[i].request == request->descriptor) return &readers[i];
    return NULL;
}

bool history_read_serves(const ProtobufCMessage *request) {
    return reader_of(request) != NULL;
}

status_t history_read_begin(const match_t *match, const match_call_t *call, read_t *read,
                            unsigned *parts, problem_t *problem) {
    assert(history_read_serves(call->request));
    TRY(read_begin(match, call, read, problem));
    return reader_of(call->request)->check(read, parts, problem);
}

status_t history_read_answer(const read_t *read, const history_t *history, buffer_t *out,
                             problem_t *problem) {
    TRY(reader_of(read->request)->answer(read, history, out, problem));
    message_pack(read->reply, out);
    return STATUS_OK;
}
