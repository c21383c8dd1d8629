#include "common/games/gyul/rounds.h"

#include "common/games/gyul/state.h"
#include "common/match/events.h"
#include "common/match/phase.h"
#include "common/match/result.h"
#include "common/match/seats.h"

/* Y7. A longer outage voids the round. This is a rule, and changing it needs a new version. */
enum { OUTAGE_MAX_MS = 10 * SECOND_MS };

void gyul_start(match_t *match, effects_t *effects) {
    gyul_state_t *state = match->state;
    state->present.players = seat_bit(match->seat_count) - 1;
    phase_open(match, effects, &GYUL_PHASE_BREAK, state->settings.skip_test ? 1 : 0);
}

status_t gyul_may_act(const match_t *match, unsigned seat, problem_t *problem) {
    if (match->phase != &GYUL_PHASE_ROUND || gyul_plays(gyul_state(match), seat)) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_GYUL_CALL_NOT_IN_TIEBREAKER);
}

readiness_t gyul_readiness(const match_t *match, unsigned seat) {
    const gyul_state_t *state = gyul_state(match);
    if (match->phase == &GYUL_PHASE_ROUND)
        return gyul_is_done(state, seat) ? READY_ALREADY : READY_NOT_YET;
    return gyul_plays(state, seat) ? READY_WHEN_SAID : READY_ALREADY;
}

static void open_round(match_t *match, effects_t *effects) {
    gyul_state_t *state = match->state;
    /* A replayed round gets a drawn board, so that the host's later boards keep their rounds. */
    size_t index = match->round - state->settings.skip_test;
    if (state->voids == 0 && index < state->settings.board_count)
        state->present.board = state->settings.boards[index];
    else
        gyul_board_draw(&state->present.board, &state->seed, match->round, state->voids);
    state->present.number = match->round;
    state->bonus_taken = state->bots_hurry = false;
    phase_open(match, effects, &GYUL_PHASE_ROUND, match->round);
}

/* Who plays on: everybody until the scored rounds are over, and then those tied at the top, among
 * the seats that have not forfeited (G8). */
static gyul_seats_t contenders(const match_t *match) {
    const gyul_state_t *state = gyul_state(match);
    if (match->round < state->settings.rounds) return state->last.players;
    gyul_seats_t staying = (seat_bit(match->seat_count) - 1) & ~result_forfeits(match, NULL);
    gyul_seats_t tied = state->last.players & staying;
    if (match->round == state->settings.rounds || !tied)
        return gyul_leaders(state->totals, staying);
    int32_t points[GYUL_PLAYERS_MAX] = {0};
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        points[seat] = state->last.sheets[seat].sheet.points;
    return gyul_leaders(points, tied);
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
static bool finish_if_decided(match_t *match, effects_t *effects) {
    gyul_state_t *state = match->state;
    gyul_seats_t left = state->present.players = contenders(match);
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

static void close_round(match_t *match, effects_t *effects) {
    gyul_state_t *state = match->state;
    gyul_round_clear(state, &state->last);
    marked_sheet_t *blank = state->last.sheets;
    state->last = state->present;
    state->present.sheets = blank;
    state->present.messages = (buffer_t){0};
    state->voids = 0;
    bool is_scored = gyul_is_scored(state, match->round);
    for (unsigned seat = 0; is_scored && seat < match->seat_count; seat++)
        state->totals[seat] += state->last.sheets[seat].sheet.points;

    if (finish_if_decided(match, effects)) return;
    audience_t missed = 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (state->last.sheets[seat].mark_count == 0) missed |= seat_bit(seat);
    if (is_scored) seats_count_round(match, effects, missed);
    /* Whoever has just been replaced for absence is out of a tie. */
    if (finish_if_decided(match, effects)) return;
    phase_open(match, effects, &GYUL_PHASE_BREAK, match->round + 1);
}

status_t gyul_check_close(const match_t *match, command_t *command, problem_t *problem) {
    (void)command;
    if (!match->paused_ms) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_GYUL_CALL_PAUSED);
}

void gyul_close(match_t *match, const command_t *command, effects_t *effects) {
    (void)command;
    if (match->phase == &GYUL_PHASE_BREAK)
        open_round(match, effects);
    else
        close_round(match, effects);
}

/* A round cannot stand still, since the players have seen its board. It is played again. */
void gyul_interrupted(match_t *match, int64_t lost_ms, effects_t *effects) {
    if (match->phase != &GYUL_PHASE_ROUND || (lost_ms && lost_ms <= OUTAGE_MAX_MS)) return;
    gyul_state_t *state = match->state;
    gyul_round_clear(state, &state->present);
    state->voids++;
    EVENT(match, effects, EVERYBODY, "void", NOBODY, KEY_GYUL_EVENT_VOID);
    phase_open(match, effects, &GYUL_PHASE_BREAK, match->round);
}
