#include "common/games/duel/view.h"

#include "common/base/message.h"
#include "common/games/duel/state.h"
#include "common/games/standings.h"
#include "common/match/turns.h"
#include "common/match/view.h"

static Hap__V1__DuelCall **calls_of(const match_t *match, const duel_round_t *round, arena_t *arena,
                                    size_t *count) {
    *count = round->mark_count;
    Hap__V1__DuelCall **calls = ARENA_ARRAY(arena, Hap__V1__DuelCall *, *count);
    for (size_t i = 0; i < *count; i++) {
        const duel_mark_t *mark = &round->marks[i];
        calls[i] = MESSAGE_NEW(arena, hap__v1__duel_call);
        calls[i]->player = match->seats[mark->seat].name;
        calls[i]->verdict = duel_verdict_message(mark->call, mark->verdict, arena);
    }
    return calls;
}

void duel_public_view(const match_t *match, Hap__V1__View *view, arena_t *arena) {
    const duel_state_t *state = duel_state(match);
    view->last_round = duel_last_round(match, arena);
    if (match->phase != &DUEL_PHASE_ROUND) return;
    const duel_round_t *round = &state->present;
    view->symbols = gyul_board_names(&round->board, arena, &view->n_symbols);
    Hap__V1__Duel *duel = view->duel = MESSAGE_NEW(arena, hap__v1__duel);
    duel->calls = calls_of(match, round, arena, &duel->n_calls);
    duel->after_hap = round->after_hap;
    duel->turns_left = DUEL_BARREN_TURNS_MAX - round->barren_turns;
    duel->started = timestamp_new(arena, turns_started_ms(match));
    for (unsigned seat = 0; seat < DUEL_PLAYERS && match->round > state->settings.rounds; seat++)
        ARENA_PUSH(arena, view, tiebreak, match->seats[seat].name);
}

void duel_private_view(const match_t *match, unsigned seat, Hap__V1__View *view, arena_t *arena) {
    if (seat == NOBODY) return;
    const duel_state_t *state = duel_state(match);
    view->you = MESSAGE_NEW(arena, hap__v1__player);
    view->you->name = match->seats[seat].name;
    view->you->score = duel_score(state, seat);
    if (seat == match_turn(match))
        view_add_duty(view, arena, "call",
                      match->paused_ms           ? KEY_DUEL_DUTY_PAUSED
                      : state->present.after_hap ? KEY_DUEL_DUTY_AFTER_HAP
                                                 : KEY_DUEL_DUTY_CALL,
                      PARAMS());
}

Hap__V1__Standing **duel_standings(const match_t *match, arena_t *arena, size_t *count) {
    const duel_state_t *state = duel_state(match);
    *count = match_is_in_play(match) || match->phase == &PHASE_FINISHED ? DUEL_PLAYERS : 0;
    if (*count == 0) return NULL;
    Hap__V1__Standing **standings = ARENA_ARRAY(arena, Hap__V1__Standing *, DUEL_PLAYERS);
    for (unsigned place = 0; place < DUEL_PLAYERS; place++) {
        unsigned seat = state->winner == 1 ? duel_rival(place) : place;
        standings[place] = standing_new(match, seat, duel_score(state, seat), arena);
        standings[place]->rank = place + 1;
    }
    /* X4. The winner is first alone, even on equal points. */
    if (state->winner == NOBODY) standings_rank(standings, DUEL_PLAYERS);
    return standings;
}

Hap__V1__GyulResult *duel_last_round(const match_t *match, arena_t *arena) {
    const duel_round_t *round = &duel_state(match)->last;
    if (!round->number) return NULL;
    Hap__V1__GyulResult *result = MESSAGE_NEW(arena, hap__v1__gyul_result);
    result->round = round->number;
    result->symbols = gyul_board_names(&round->board, arena, &result->n_symbols);
    result->haps = gyul_hap_names(&round->board, 0, arena, &result->n_haps);
    result->missed = gyul_hap_names(&round->board, round->found, arena, &result->n_missed);
    result->calls = calls_of(match, round, arena, &result->n_calls);
    for (unsigned seat = 0; seat < DUEL_PLAYERS; seat++)
        ARENA_PUSH(arena, result, points,
                   standing_new(match, seat, duel_round_points(round, seat), arena));
    standings_rank(result->points, result->n_points);
    return result;
}
