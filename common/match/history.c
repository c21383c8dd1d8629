#include "common/match/history.h"

#include <string.h>

#include "common/base/message.h"
#include "common/match/access.h"
#include "common/match/gyul_table.h"
#include "common/match/picture.h"
#include "common/match/replay.h"
#include "common/match/report.h"
#include "common/match/standings.h"

/* More than one entry can give one viewer: a replacement for every seat, and a few besides. */
enum { ENTRY_EVENTS_MAX = MATCH_SEATS_MAX + 8 };

static status_t with_replay(const read_t *read, status_t (*use)(const read_t *, replay_t *)) {
    replay_t replay;
    replay_init(&replay, read->match->id, read->call->log, read->call->log_count);
    status_t status = use(read, &replay);
    replay_fini(&replay);
    return status;
}

static char *take_text(buffer_t *text, arena_t *arena) {
    char *copy = arena_string(arena, buffer_text(text));
    buffer_fini(text);
    return copy;
}

/* Appends the viewer's events numbered from `after` + 1 to `last`. */
static status_t collect_events(const read_t *read, replay_t *replay, uint32_t after, uint32_t last,
                               Hap__V1__ListEventsResponse *page) {
    const match_viewer_t *viewer = &read->viewer;
    for (uint32_t seq = 0; seq < last && replay_has_more(replay);
         seq = match_seq(replay->match, viewer)) {
        TRY(replay_step(replay, seq + ENTRY_EVENTS_MAX > after, read->problem));
        for (size_t i = 0; i < replay->effects.n_events; i++) {
            Hap__V1__Event *event =
                match_event_for(read->match, &replay->effects.events[i], viewer, &replay->scratch);
            if (!event || event->seq <= after || event->seq > last) continue;
            ARENA_PUSH(read->arena, page, events, message_copy(read->arena, &event->base));
        }
    }
    return STATUS_OK;
}

static status_t list_events(const read_t *read, replay_t *replay) {
    uint32_t after = ((const Hap__V1__ListEventsRequest *)read->request)->after;
    Hap__V1__ListEventsResponse *reply = read->reply;
    uint32_t seq = match_seq(read->match, &read->viewer);
    if (after >= seq) return STATUS_OK;
    reply->more = seq - after > EVENTS_PAGE_SIZE;
    return collect_events(read, replay, after, reply->more ? after + EVENTS_PAGE_SIZE : seq, reply);
}

status_t read_list_events(const read_t *read) {
    return with_replay(read, list_events);
}

static status_t picture_shown(const read_t *read, replay_t *replay) {
    uint32_t seq = ((const Hap__V1__GetPictureRequest *)read->request)->shown_seq;
    Hap__V1__ListEventsResponse page = HAP__V1__LIST_EVENTS_RESPONSE__INIT;
    TRY(collect_events(read, replay, seq - 1, seq, &page));
    if (page.n_events == 0 || strcmp(page.events[0]->kind, "shown") != 0)
        return problem_set(
            read->problem, STATUS_NOT_FOUND,
            "shownSeq: you have no event %u of the kind \"shown\"; leave it out for the board",
            seq);
    buffer_t svg = {0};
    picture_of_shown(read->match, page.events[0], &svg);
    ((Hap__V1__GetPictureResponse *)read->reply)->svg = take_text(&svg, read->arena);
    return STATUS_OK;
}

status_t read_get_picture(const read_t *read) {
    if (((const Hap__V1__GetPictureRequest *)read->request)->shown_seq)
        return with_replay(read, picture_shown);
    buffer_t svg = {0};
    TRY(picture_of_board(read->match, &svg, read->problem));
    ((Hap__V1__GetPictureResponse *)read->reply)->svg = take_text(&svg, read->arena);
    return STATUS_OK;
}

/* `match` is as the phase left it. */
static void fill_report(const read_t *read, const match_t *match, phase_t phase, uint32_t round) {
    Hap__V1__GetReportResponse *reply = read->reply;
    buffer_t text = {0};
    report_public(match, phase, round, &text);
    reply->text = take_text(&text, read->arena);
    reply->round = round;
    unsigned seat = access_viewer_seat(read->match, &read->viewer);
    if (!match->hunt || seat == NOBODY) return;
    reply->yours = update_lines_read(&match->hunt->lines, 1U << seat, read->arena, &reply->n_yours);
    for (size_t i = 0; i < reply->n_yours; i++)
        reply->yours[i] = message_copy(read->arena, &reply->yours[i]->base);
}

/* The latest phase that has a report; PHASE_NONE if there is none. */
static phase_t last_reported(const match_t *match, uint32_t *round) {
    if (match->gyul) {
        *round = match->gyul->last.number;
        return match->gyul->last.players ? PHASE_ROUND : PHASE_NONE;
    }
    if (!match->hunt) return PHASE_NONE;
    const hunt_t *game = &match->hunt->game;
    if (game->phase < HUNT_ROUND) {
        *round = match->hunt->draft_round;
        return *round ? PHASE_DRAFT : PHASE_NONE;
    }
    *round = game->round - (game->phase != HUNT_FINISHED);
    return *round ? PHASE_ROUND : PHASE_PLACEMENT;
}

static status_t get_report(const read_t *read, replay_t *replay) {
    uint32_t round = ((const Hap__V1__GetReportRequest *)read->request)->round;
    phase_t phase = round ? PHASE_ROUND : last_reported(read->match, &round);
    if (phase == PHASE_NONE)
        return problem_set(read->problem, STATUS_FAILED_PRECONDITION,
                           "there is no report until the first round is over");
    TRY(replay_until(replay, phase, round, read->problem));
    fill_report(read, replay->match, phase, round);
    return STATUS_OK;
}

status_t read_get_report(const read_t *read) {
    return with_replay(read, get_report);
}

static void add_sheets(const match_t *match, Hap__V1__GetHistoryResponse *history, arena_t *arena) {
    history->result = standings_last_round(match, NOBODY, arena);
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        if (!(match->gyul->last.players & seat_bit(seat))) continue;
        const marked_sheet_t *marked = &match->gyul->last.sheets[seat];
        Hap__V1__PlayerSheet *sheet = MESSAGE_NEW(arena, hap__v1__player_sheet);
        sheet->name = (char *)match->seats[seat].name;
        sheet->verdicts = gyul_table_verdicts(marked, 0, false, arena, &sheet->n_verdicts);
        sheet->missed =
            gyul_hap_names(&match->gyul->last.board, marked->sheet.found, arena, &sheet->n_missed);
        ARENA_PUSH(arena, history, sheets, sheet);
    }
}

static status_t get_history(const read_t *read, replay_t *replay) {
    uint32_t round = ((const Hap__V1__GetHistoryRequest *)read->request)->round;
    if (!match_is_over(read->match))
        return problem_set(read->problem, STATUS_FAILED_PRECONDITION,
                           "the history holds everybody's secrets, so it opens once the match is "
                           "over; GetReport gives a round's public part");
    bool is_start = round == 0 && read->match->game == GAME_HUNT;
    TRY(replay_until(replay, is_start ? PHASE_PLACEMENT : PHASE_ROUND, round, read->problem));

    const match_t *match = replay->match;
    arena_t *scratch = &replay->scratch;
    Hap__V1__GetHistoryResponse history = HAP__V1__GET_HISTORY_RESPONSE__INIT;
    last_reported(read->match, &history.rounds);
    if (match->gyul) {
        add_sheets(match, &history, scratch);
    } else {
        history.position = hunt_position(&match->hunt->game, scratch);
        history.orders = replay_orders(replay, scratch, &history.n_orders);
        history.trades = replay_trade_messages(replay, scratch, &history.n_trades);
        history.log = update_lines_read(&match->hunt->lines, LINES_ALL, scratch, &history.n_log);
    }
    Hap__V1__GetHistoryResponse *copy = message_copy(read->arena, &history.base);
    *(Hap__V1__GetHistoryResponse *)read->reply = *copy;
    return STATUS_OK;
}

status_t read_get_history(const read_t *read) {
    return with_replay(read, get_history);
}
