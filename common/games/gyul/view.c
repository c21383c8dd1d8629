#include "common/games/gyul/view.h"

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/games/gyul/window.h"
#include "common/games/standings.h"
#include "common/match/clock.h"
#include "common/match/view.h"

void gyul_public_view(const match_t *match, Hap__V1__View *view, arena_t *arena) {
    const gyul_state_t *state = gyul_state(match);
    if (match->phase == &GYUL_PHASE_ROUND)
        view->symbols = gyul_board_names(&state->open.items[0].board, arena, &view->n_symbols);
    if (match->round <= state->settings.rounds || match_is_over(match)) return;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (gyul_plays(state, seat) && !match->seats[seat].is_frozen)
            ARENA_PUSH(arena, view, tiebreak, (char *)match->seats[seat].name);
}

/* One of the viewer's sheets in the open phase. Its points go into the viewer's score. */
static Hap__V1__Sheet *show_sheet(const gyul_state_t *state, const gyul_round_t *round,
                                  unsigned seat, Hap__V1__View *view, arena_t *arena) {
    const marked_sheet_t *marked = &round->sheets[seat];
    bool held_back = state->settings.verdicts_at_end;
    Hap__V1__Sheet *sheet = MESSAGE_NEW(arena, hap__v1__sheet);
    sheet->verdicts = gyul_verdicts(marked, 0, held_back, arena, &sheet->n_verdicts);
    if (held_back) return sheet;
    sheet->points = marked->sheet.points;
    sheet->closed = marked->sheet.closed;
    if (gyul_is_scored(state, round->number)) view->you->score += sheet->points;
    return sheet;
}

static void add_played(const match_t *match, unsigned seat, Hap__V1__View *view, arena_t *arena) {
    const gyul_state_t *state = gyul_state(match);
    for (size_t i = 0; i < state->clocks[seat].ended; i++) {
        const gyul_round_t *round = &state->open.items[i];
        if (!round->sheets[seat].own) continue;
        Hap__V1__OwnRound *played = MESSAGE_NEW(arena, hap__v1__own_round);
        played->round = round->number;
        played->symbols = gyul_board_names(gyul_board_of(round, seat), arena, &played->n_symbols);
        played->sheet = show_sheet(state, round, seat, view, arena);
        ARENA_PUSH(arena, view->window, played, played);
    }
}

static phrase_key_t start_duty(const match_t *match, uint32_t round) {
    if (match->paused_ms) return KEY_GYUL_DUTY_START_PAUSED;
    if (round > gyul_state(match)->settings.rounds) return KEY_GYUL_DUTY_START_TIEBREAKER;
    return round ? KEY_GYUL_DUTY_START_ROUND : KEY_GYUL_DUTY_START_TEST;
}

/* Y11, Y14. A seat sees its own rounds, and no board that it has not started. */
static void add_own_clock(const match_t *match, unsigned seat, Hap__V1__View *view,
                          arena_t *arena) {
    const gyul_state_t *state = gyul_state(match);
    const gyul_round_t *round = gyul_present(match, seat);
    Hap__V1__Window *window = view->window;
    add_played(match, seat, view, arena);
    window->round = round ? round->number : state->open.items[state->open.count - 1].number;
    window->finished = !round || match->seats[seat].is_frozen;
    if (window->finished) return;

    window->replay = state->clocks[seat].voids > 0;
    if (!gyul_window_is_running(match, seat)) {
        view_add_duty(view, arena, "start-round", start_duty(match, window->round),
                      PARAMS(.round = window->round));
        return;
    }
    window->started = timestamp_new(arena, gyul_window_started_ms(match, seat));
    view->symbols = gyul_board_names(gyul_board_of(round, seat), arena, &view->n_symbols);
    view->sheet = show_sheet(state, round, seat, view, arena);
    view_add_duty(view, arena, "answers", KEY_GYUL_DUTY_ANSWERS, PARAMS());
}

void gyul_private_view(const match_t *match, unsigned seat, Hap__V1__View *view, arena_t *arena) {
    const gyul_state_t *state = gyul_state(match);
    view->last_round = gyul_last_round(match, seat, arena);
    if (match->phase == &GYUL_PHASE_WINDOW) {
        view->window = MESSAGE_NEW(arena, hap__v1__window);
        view->window->closes = timestamp_new(arena, clock_deadline_ms(match, NOBODY));
        view->window->round = match->round;
    }
    if (seat == NOBODY) return;
    view->you = MESSAGE_NEW(arena, hap__v1__player);
    view->you->name = (char *)match->seats[seat].name;
    view->you->score = state->totals[seat];
    if (view->window) add_own_clock(match, seat, view, arena);
    if (match->phase != &GYUL_PHASE_ROUND || !gyul_plays(state, seat)) return;

    if (!gyul_is_done(state, seat))
        view_add_duty(view, arena, "answers", KEY_GYUL_DUTY_ANSWERS, PARAMS());
    view->sheet = show_sheet(state, gyul_present(match, seat), seat, view, arena);
}

void gyul_host_view(const match_t *match, Hap__V1__View *view, arena_t *arena) {
    for (unsigned seat = 0; view->window && seat < match->seat_count; seat++) {
        if (!gyul_plays(gyul_state(match), seat)) continue;
        Hap__V1__WindowProgress *progress = MESSAGE_NEW(arena, hap__v1__window_progress);
        progress->name = (char *)match->seats[seat].name;
        progress->state = gyul_window_progress(match, seat);
        ARENA_PUSH(arena, view->window, progress, progress);
    }
}

/* Ranks the seats by their points, with those who never played below the rest (Y14). `winner` may
 * be NOBODY, and `idle` are marked as not having played. */
static Hap__V1__Standing **rank(const match_t *match, gyul_seats_t seats, const int32_t *points,
                                gyul_seats_t idle, unsigned winner, arena_t *arena, size_t *count) {
    gyul_seats_t absent = gyul_state(match)->absent;
    const gyul_seats_t groups[] = {seats & ~absent, seats & absent};
    Hap__V1__Standing **lines = ARENA_ARRAY(arena, Hap__V1__Standing *, match->seat_count);
    *count = 0;
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        size_t ahead = *count;
        for (unsigned seat = 0; seat < match->seat_count; seat++) {
            if (!(groups[group] & seat_bit(seat))) continue;
            lines[*count] = standing_new(match, seat, points[seat], arena);
            lines[*count]->did_not_play = (idle & seat_bit(seat)) != 0;
            lines[(*count)++]->head_of_household = seat == winner;
        }
        standings_rank_below(lines, ahead, *count);
    }
    return lines;
}

Hap__V1__Standing **gyul_standings(const match_t *match, arena_t *arena, size_t *count) {
    const gyul_state_t *state = gyul_state(match);
    bool is_finished = match->phase == &PHASE_FINISHED;
    *count = 0;
    if (!is_finished && (state->closed.count == 0 || match_is_over(match))) return NULL;
    return rank(match, seat_bit(match->seat_count) - 1, state->totals, state->absent,
                is_finished ? state->winner : NOBODY, arena, count);
}

Hap__V1__GyulResult *gyul_last_round(const match_t *match, unsigned seat, arena_t *arena) {
    const gyul_round_t *round = gyul_reported(match);
    if (!round) return NULL;
    const gyul_board_t *board = gyul_board_of(round, seat);
    Hap__V1__GyulResult *result = MESSAGE_NEW(arena, hap__v1__gyul_result);
    result->round = round->number;
    result->symbols = gyul_board_names(board, arena, &result->n_symbols);
    result->haps = gyul_hap_names(board, 0, arena, &result->n_haps);
    int32_t points[GYUL_PLAYERS_MAX] = {0};
    gyul_seats_t idle = 0;
    for (unsigned player = 0; player < match->seat_count; player++) {
        if (gyul_state(match)->clocks && !round->sheets[player].own) idle |= seat_bit(player);
        points[player] = round->sheets[player].sheet.points;
        if (round->fastest & seat_bit(player))
            ARENA_PUSH(arena, result, fastest, (char *)match->seats[player].name);
    }
    result->points = rank(match, round->players, points, idle, NOBODY, arena, &result->n_points);

    if (seat == NOBODY || !(round->players & seat_bit(seat))) return result;
    const marked_sheet_t *sheet = &round->sheets[seat];
    result->missed = gyul_hap_names(board, sheet->sheet.found, arena, &result->n_missed);
    result->verdicts = gyul_verdicts(sheet, 0, false, arena, &result->n_verdicts);
    return result;
}
