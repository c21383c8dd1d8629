#include "common/games/gyul/view.h"

#include "common/base/message.h"
#include "common/games/gyul/state.h"
#include "common/games/standings.h"
#include "common/match/view.h"

void gyul_public_view(const match_t *match, Hap__V1__View *view, arena_t *arena) {
    const gyul_state_t *state = gyul_state(match);
    if (match->phase == &GYUL_PHASE_ROUND)
        view->symbols = gyul_board_names(&state->present.board, arena, &view->n_symbols);
    if (match->round <= state->settings.rounds || match_is_over(match)) return;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (gyul_plays(state, seat) && !match->seats[seat].is_frozen)
            ARENA_PUSH(arena, view, tiebreak, (char *)match->seats[seat].name);
}

void gyul_private_view(const match_t *match, unsigned seat, Hap__V1__View *view, arena_t *arena) {
    const gyul_state_t *state = gyul_state(match);
    view->last_round = gyul_last_round(match, seat, arena);
    if (seat == NOBODY) return;
    view->you = MESSAGE_NEW(arena, hap__v1__player);
    view->you->name = (char *)match->seats[seat].name;
    view->you->score = state->totals[seat];
    if (match->phase != &GYUL_PHASE_ROUND || !gyul_plays(state, seat)) return;

    if (!gyul_is_done(state, seat))
        view_add_duty(view, arena, "answers", KEY_GYUL_DUTY_ANSWERS, PARAMS());
    const marked_sheet_t *marked = &state->present.sheets[seat];
    bool held_back = state->settings.verdicts_at_end;
    Hap__V1__Sheet *sheet = view->sheet = MESSAGE_NEW(arena, hap__v1__sheet);
    sheet->verdicts = gyul_verdicts(marked, 0, held_back, arena, &sheet->n_verdicts);
    if (held_back) return;
    sheet->points = marked->sheet.points;
    sheet->closed = marked->sheet.closed;
    if (gyul_is_scored(state, match->round)) view->you->score += sheet->points;
}

Hap__V1__Standing **gyul_standings(const match_t *match, arena_t *arena, size_t *count) {
    const gyul_state_t *state = gyul_state(match);
    bool is_finished = match->phase == &PHASE_FINISHED;
    *count = is_finished || (state->last.players && !match_is_over(match)) ? match->seat_count : 0;
    if (*count == 0) return NULL;
    Hap__V1__Standing **standings = ARENA_ARRAY(arena, Hap__V1__Standing *, *count);
    for (unsigned seat = 0; seat < *count; seat++)
        standings[seat] = standing_new(match, seat, state->totals[seat], arena);
    if (is_finished && state->winner != NOBODY) standings[state->winner]->head_of_household = true;
    standings_rank(standings, *count);
    return standings;
}

Hap__V1__GyulResult *gyul_last_round(const match_t *match, unsigned seat, arena_t *arena) {
    const gyul_round_t *round = &gyul_state(match)->last;
    if (!round->players) return NULL;
    Hap__V1__GyulResult *result = MESSAGE_NEW(arena, hap__v1__gyul_result);
    result->round = round->number;
    result->symbols = gyul_board_names(&round->board, arena, &result->n_symbols);
    result->haps = gyul_hap_names(&round->board, 0, arena, &result->n_haps);
    for (unsigned player = 0; player < match->seat_count; player++)
        if (round->players & seat_bit(player))
            ARENA_PUSH(arena, result, points,
                       standing_new(match, player, round->sheets[player].sheet.points, arena));
    standings_rank(result->points, result->n_points);

    if (seat == NOBODY || !(round->players & seat_bit(seat))) return result;
    const marked_sheet_t *sheet = &round->sheets[seat];
    result->missed = gyul_hap_names(&round->board, sheet->sheet.found, arena, &result->n_missed);
    result->verdicts = gyul_verdicts(sheet, 0, false, arena, &result->n_verdicts);
    return result;
}
