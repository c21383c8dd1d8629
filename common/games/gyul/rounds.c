#include "common/games/gyul/rounds.h"

#include "common/games/gyul/state.h"
#include "common/games/gyul/window.h"
#include "common/match/events.h"
#include "common/match/phase.h"
#include "common/match/result.h"
#include "common/match/seats.h"

/* Y7, Y15. A longer outage voids the round. This is a rule, and changing it needs a new version. */
enum { OUTAGE_MAX_MS = 10 * SECOND_MS };

/* Opens the break before a round, or the window that begins with it. */
static void lead_to_round(match_t *match, uint32_t round, effects_t *effects) {
    if (gyul_state(match)->settings.window_seconds)
        gyul_window_open(match, round, effects);
    else
        phase_open(match, effects, &GYUL_PHASE_BREAK, round);
}

void gyul_start(match_t *match, effects_t *effects) {
    gyul_state_t *state = match->state;
    state->players = seat_bit(match->seat_count) - 1;
    lead_to_round(match, state->settings.skip_test ? 1 : 0, effects);
}

status_t gyul_may_act(const match_t *match, unsigned seat, problem_t *problem) {
    const gyul_state_t *state = gyul_state(match);
    if (state->open.count == 0 || gyul_plays(state, seat)) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_GYUL_CALL_NOT_IN_TIEBREAKER);
}

readiness_t gyul_readiness(const match_t *match, unsigned seat) {
    const gyul_state_t *state = gyul_state(match);
    if (match->phase != &GYUL_PHASE_BREAK)
        return gyul_is_done(state, seat) ? READY_ALREADY : READY_NOT_YET;
    return gyul_plays(state, seat) ? READY_WHEN_SAID : READY_ALREADY;
}

static void open_round(match_t *match, effects_t *effects) {
    gyul_state_t *state = match->state;
    gyul_rounds_open(state, match->round, 1);
    state->bonus_taken = state->bots_hurry = false;
    phase_open(match, effects, &GYUL_PHASE_ROUND, match->round);
}

/* Who plays on: everybody until the scored rounds are over, and then those tied at the top, among
 * the seats that have not forfeited (G8). `absent` started no round of the window just closed. */
static gyul_seats_t contenders(const match_t *match, gyul_seats_t absent) {
    const gyul_state_t *state = gyul_state(match);
    const gyul_round_t *last = gyul_reported(match);
    if (match->round < state->settings.rounds) return last->players;
    gyul_seats_t staying = (seat_bit(match->seat_count) - 1) & ~result_forfeits(match, NULL);
    gyul_seats_t tied = last->players & staying;
    if (match->round == state->settings.rounds || !tied)
        return gyul_leaders_present(state->totals, staying, state->absent);
    int32_t points[GYUL_PLAYERS_MAX] = {0};
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        points[seat] = last->sheets[seat].sheet.points;
    return gyul_leaders_present(points, tied, absent);
}

/* `left` is the winner, or those whom the seed decides between, or nobody if all have forfeited. */
static void finish(match_t *match, gyul_seats_t left, effects_t *effects) {
    gyul_state_t *state = match->state;
    if (!left) {
        state->winner = NOBODY;
        phase_end_match(match, effects, &PHASE_FINISHED, KEY_EVENT_FINISHED, PARAMS());
        return;
    }
    bool is_alone = (left & (left - 1)) == 0;
    state->winner =
        is_alone ? (unsigned)__builtin_ctzll(left) : gyul_draw_winner(&state->seed, left);
    phase_end_match(match, effects, &PHASE_FINISHED,
                    is_alone ? KEY_GYUL_EVENT_WON : KEY_GYUL_EVENT_WON_BY_DRAW,
                    PARAMS(.player = match->seats[state->winner].name));
}

/* After a round: notes who plays on, and ends the match if no further round is needed. */
static bool finish_if_decided(match_t *match, gyul_seats_t absent, effects_t *effects) {
    gyul_state_t *state = match->state;
    gyul_seats_t left = state->players = contenders(match, absent);
    uint32_t rounds = state->settings.rounds;
    bool is_tied = (left & (left - 1)) != 0;
    if (match->round < rounds || (is_tied && match->round != rounds + GYUL_TIEBREAKERS_MAX))
        return false;
    finish(match, left, effects);
    return true;
}

void gyul_won_by_forfeit(match_t *match, unsigned winner) {
    ((gyul_state_t *)match->state)->winner = winner;
}

/* Makes the open rounds the closed ones, and adds up their points. */
static void score_rounds(match_t *match) {
    gyul_state_t *state = match->state;
    gyul_rounds_clear(state, &state->closed);
    state->closed = state->open;
    state->open = (gyul_rounds_t){0};
    state->voids = 0;
    for (size_t i = 0; i < state->closed.count; i++) {
        const gyul_round_t *round = &state->closed.items[i];
        bool is_scored = gyul_is_scored(state, round->number);
        for (unsigned seat = 0; is_scored && seat < match->seat_count; seat++)
            state->totals[seat] += round->sheets[seat].sheet.points;
    }
}

static void close_round(match_t *match, effects_t *effects) {
    score_rounds(match);
    if (finish_if_decided(match, 0, effects)) return;
    audience_t missed = 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (gyul_reported(match)->sheets[seat].mark_count == 0) missed |= seat_bit(seat);
    if (gyul_is_scored(match->state, match->round)) seats_count_round(match, effects, missed);
    /* Whoever has just been replaced for absence is out of a tie. */
    if (finish_if_decided(match, 0, effects)) return;
    lead_to_round(match, match->round + 1, effects);
}

static void close_window(match_t *match, effects_t *effects) {
    gyul_state_t *state = match->state;
    gyul_seats_t absent = gyul_window_settle(match);
    if (match->round <= state->settings.rounds) state->absent = absent;
    score_rounds(match);
    match->round = match->reported_round;
    /* Otherwise a match that nobody came to would go on for three more windows. */
    if (state->absent == seat_bit(match->seat_count) - 1) {
        state->winner = NOBODY;
        phase_end_match(match, effects, &PHASE_FINISHED, KEY_GYUL_EVENT_NOBODY_PLAYED, PARAMS());
    } else if (!finish_if_decided(match, absent, effects)) {
        lead_to_round(match, match->round + 1, effects);
    }
}

status_t gyul_check_close(const match_t *match, command_t *command, problem_t *problem) {
    (void)command;
    if (!match->paused_ms || match->phase == &GYUL_PHASE_WINDOW) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_GYUL_CALL_PAUSED);
}

void gyul_close(match_t *match, const command_t *command, effects_t *effects) {
    (void)command;
    if (match->phase == &GYUL_PHASE_BREAK)
        open_round(match, effects);
    else if (match->phase == &GYUL_PHASE_ROUND)
        close_round(match, effects);
    else
        close_window(match, effects);
}

/* A round cannot stand still, since the players have seen its board. It is played again. */
void gyul_interrupted(match_t *match, int64_t lost_ms, effects_t *effects) {
    if (lost_ms && lost_ms <= OUTAGE_MAX_MS) return;
    if (match->phase == &GYUL_PHASE_WINDOW) gyul_window_void_running(match, effects);
    if (match->phase != &GYUL_PHASE_ROUND) return;
    gyul_state_t *state = match->state;
    gyul_rounds_clear(state, &state->open);
    state->voids++;
    EVENT(match, effects, EVERYBODY, "void", NOBODY, KEY_GYUL_EVENT_VOID);
    phase_open(match, effects, &GYUL_PHASE_BREAK, match->round);
}
