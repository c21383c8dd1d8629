#include "common/record/history.h"

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/match/access.h"
#include "common/match/events.h"
#include "common/match/limits.h"
#include "common/match/reads.h"
#include "common/record/export.h"
#include "common/record/report.h"

/* More than one entry can give one viewer: a replacement for every seat, and a few besides. */
enum { ENTRY_EVENTS_MAX = MATCH_SEATS_MAX + 8 };

static char *take_text(buffer_t *text, arena_t *arena) {
    char *copy = arena_string(arena, buffer_text(text));
    buffer_fini(text);
    return copy;
}

/* Appends the viewer's events numbered from `after` + 1 to `last`. */
static void collect_events(const read_t *read, replay_t *replay, uint32_t after, uint32_t last,
                           Hap__V1__ListEventsResponse *page) {
    const viewer_t *viewer = &read->viewer;
    for (uint32_t seq = 0; seq < last; seq = event_last_seq(replay->match, viewer)) {
        replay->wants_events = seq + ENTRY_EVENTS_MAX > after;
        if (!replay_next(replay)) return;
        for (size_t i = 0; i < replay->effects.n_events; i++) {
            Hap__V1__Event *event =
                event_for_viewer(read->match, &replay->effects.events[i], viewer, &replay->scratch);
            if (!event || event->seq <= after || event->seq > last) continue;
            ARENA_PUSH(read->arena, page, events, message_copy(read->arena, &event->base));
        }
    }
}

static status_t list_events(const read_t *read, replay_t *replay, problem_t *problem) {
    (void)problem;
    uint32_t after = ((const Hap__V1__ListEventsRequest *)read->request)->after;
    Hap__V1__ListEventsResponse *reply = read->reply;
    uint32_t seq = event_last_seq(read->match, &read->viewer);
    if (after >= seq) return STATUS_OK;
    reply->more = seq - after > EVENTS_PAGE_SIZE;
    collect_events(read, replay, after, reply->more ? after + EVENTS_PAGE_SIZE : seq, reply);
    return STATUS_OK;
}

static status_t draw_event(const read_t *read, replay_t *replay, uint32_t seq, buffer_t *svg,
                           problem_t *problem) {
    const game_record_t *record = read->match->game->record;
    Hap__V1__ListEventsResponse page = HAP__V1__LIST_EVENTS_RESPONSE__INIT;
    collect_events(read, replay, seq - 1, seq, &page);
    if (page.n_events > 0 && record->event_picture &&
        record->event_picture(read->match, page.events[0], read->arena, svg))
        return STATUS_OK;
    return REFUSE(problem, STATUS_NOT_FOUND, KEY_PICTURE_NO_SUCH_EVENT, .field = "shownSeq",
                  .count = seq);
}

static status_t get_picture(const read_t *read, replay_t *replay, problem_t *problem) {
    uint32_t seq = ((const Hap__V1__GetPictureRequest *)read->request)->shown_seq;
    buffer_t svg = {0};
    TRY(seq ? draw_event(read, replay, seq, &svg, problem)
            : read->match->game->record->picture(read->match, read->arena, &svg, problem));
    ((Hap__V1__GetPictureResponse *)read->reply)->svg = take_text(&svg, read->arena);
    return STATUS_OK;
}

static status_t get_report(const read_t *read, replay_t *replay, problem_t *problem) {
    const game_record_t *record = read->match->game->record;
    Hap__V1__GetReportResponse *reply = read->reply;
    uint32_t asked = ((const Hap__V1__GetReportRequest *)read->request)->round;
    const phase_t *phase = asked ? record->round_phase : read->match->reported_phase;
    if (!phase) return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_REPORT_NONE_YET);
    reply->round = asked ? asked : read->match->reported_round;
    if (!replay_until_closed(replay, phase, reply->round)) return STATUS_OK;

    buffer_t text = {0};
    report_public(replay->match, read->arena, &text);
    reply->text = take_text(&text, read->arena);
    unsigned seat = access_viewer_seat(read->match, &read->viewer);
    if (seat != NOBODY && record->report_for_seat)
        record->report_for_seat(replay->match, seat, reply, read->arena);
    return STATUS_OK;
}

static status_t get_history(const read_t *read, replay_t *replay, problem_t *problem) {
    const game_record_t *record = read->match->game->record;
    uint32_t round = ((const Hap__V1__GetHistoryRequest *)read->request)->round;
    if (!match_is_over(read->match))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HISTORY_NOT_OVER);
    if (!replay_until_closed(replay, round ? record->round_phase : record->round_zero, round))
        return STATUS_OK;
    Hap__V1__GetHistoryResponse *reply = read->reply;
    reply->rounds = read->match->reported_round;
    record->history(replay->match, reply, read->arena);
    /* It points into the replay, which is about to go. */
    *reply = *(Hap__V1__GetHistoryResponse *)message_copy(read->arena, &reply->base);
    return STATUS_OK;
}

/* A read whose replay stops early returns STATUS_OK, and replay_close() gives the failure. */
static const struct {
    const ProtobufCMessageDescriptor *request;
    status_t (*answer)(const read_t *read, replay_t *replay, problem_t *problem);
} readers[] = {
    {&hap__v1__list_events_request__descriptor, list_events},
    {&hap__v1__get_report_request__descriptor, get_report},
    {&hap__v1__get_picture_request__descriptor, get_picture},
    {&hap__v1__get_history_request__descriptor, get_history},
    {&hap__v1__export_request__descriptor, export_read},
};

status_t history_read(const match_t *match, entries_t entries, const match_call_t *call,
                      ProtobufCMessage **reply, problem_t *problem) {
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (readers[i].request != call->request->descriptor) continue;
        read_t read;
        TRY(read_begin(match, call, &read, problem));
        replay_t replay;
        replay_open(&replay, match->id, entries);
        status_t status = readers[i].answer(&read, &replay, problem);
        TRY(replay_close(&replay, problem));
        *reply = read.reply;
        return status;
    }
    return match_read(match, call, reply, problem);
}
