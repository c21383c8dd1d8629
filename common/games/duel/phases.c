#include "common/games/duel/phases.h"

#include "common/games/duel/play.h"
#include "common/match/claims.h"
#include "common/match/phase.h"
#include "common/match/result.h"
#include "common/match/seats.h"

void duel_start(match_t *match, effects_t *effects) {
    /* Whoever opened their link first must not study the board while the other is awaited. */
    if (claims_are_awaited(match, &DUEL_PHASE_BREAK))
        phase_open(match, effects, &DUEL_PHASE_BREAK, 1);
    else
        duel_open_board(match, effects, 1);
}

/* X4, and G8: whoever has forfeited cannot win, and plays no extra board. */
static bool finish_if_decided(match_t *match, effects_t *effects) {
    duel_state_t *state = match->state;
    if (match->round < state->settings.rounds) return false;
    audience_t forfeits = result_forfeits(match, NULL);
    if (forfeits == (seat_bit(0) | seat_bit(1))) {
        phase_end_match(match, effects, &PHASE_FINISHED, KEY_EVENT_FINISHED, PARAMS());
        return true;
    }
    unsigned winner = forfeits == seat_bit(0);
    duel_ending_t ending = forfeits ? DUEL_BY_POINTS
                                    : duel_decide(&state->totals, match->round,
                                                  state->settings.rounds, &state->seed, &winner);
    if (ending == DUEL_GOES_ON) return false;
    state->winner = winner;
    phase_end_match(match, effects, &PHASE_FINISHED, duel_ending_key(ending),
                    PARAMS(.player = match->seats[winner].name));
    return true;
}

/* A player misses a board by letting all their turns on it run out. One on which they had no turn
 * says nothing about them, and leaves their count as it was. */
static void count_absences(match_t *match, effects_t *effects) {
    const duel_round_t *round = &duel_state(match)->last;
    audience_t had_turn = 0, called = 0;
    for (const duel_mark_t *mark = round->marks; mark < round->marks + round->mark_count; mark++) {
        had_turn |= seat_bit(mark->seat);
        if (mark->verdict != DUEL_TIMED_OUT) called |= seat_bit(mark->seat);
    }
    uint8_t before[DUEL_PLAYERS] = {match->seats[0].missed, match->seats[1].missed};
    seats_count_round(match, effects, had_turn & ~called);
    for (unsigned seat = 0; seat < DUEL_PLAYERS; seat++)
        if (!(had_turn & seat_bit(seat))) match->seats[seat].missed = before[seat];
}

static void close_board(match_t *match, effects_t *effects) {
    duel_state_t *state = match->state;
    state->last = state->present;
    state->present = (duel_round_t){0};
    duel_totals_add(&state->totals, &state->last);
    if (finish_if_decided(match, effects)) return;
    count_absences(match, effects);
    /* Whoever has just been replaced for absence has lost a tie. */
    if (!finish_if_decided(match, effects)) duel_open_board(match, effects, match->round + 1);
}

status_t duel_check_close(const match_t *match, command_t *command, problem_t *problem) {
    (void)command;
    if (!match->paused_ms) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_DUEL_CALL_CLOSE_PAUSED);
}

void duel_close(match_t *match, const command_t *command, effects_t *effects) {
    (void)command;
    if (match->phase == &DUEL_PHASE_BREAK)
        duel_open_board(match, effects, 1);
    else
        close_board(match, effects);
}

void duel_won_by_forfeit(match_t *match, unsigned winner) {
    ((duel_state_t *)match->state)->winner = winner;
}
