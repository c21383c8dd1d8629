#include "common/games/duel/play.h"

#include "common/base/message.h"
#include "common/match/clock.h"
#include "common/match/events.h"
#include "common/match/phase.h"
#include "common/match/turns.h"

/* X2. This is a rule, and changing it needs a new version. */
enum { AFTER_HAP_MS = 5 * SECOND_MS };

static duel_mark_t judge_call(match_t *match, effects_t *effects, duel_call_t call) {
    duel_round_t *round = &((duel_state_t *)match->state)->present;
    duel_mark_t mark = duel_round_call(round, call);
    if (round->after_hap) turns_continue(match, effects, AFTER_HAP_MS);
    word_t text = duel_call_text(call);
    Hap__V1__Event *event =
        EVENT(match, effects, EVERYBODY, "call", mark.seat, duel_verdict_key(mark.verdict),
              .value = text.text, .points = duel_verdict_points(mark.verdict));
    if (!event) return mark;
    ARENA_PUSH(effects->arena, event, verdicts,
               duel_verdict_message(call, mark.verdict, effects->arena));
    if (round->after_hap) event_add_deadline(match, effects, event);
    return mark;
}

/* G9. Nobody waits for a frozen seat: its turn runs out at once. Only one seat can be frozen. */
static void begin_next_turn(match_t *match, effects_t *effects) {
    duel_state_t *state = match->state;
    const duel_round_t *round = &state->present;
    state->turn_offset_ms = match->now_ms - match->opened_ms;
    if (!round->is_over && match->seats[round->turn].is_frozen)
        judge_call(match, effects, DUEL_TIMEOUT);
    if (round->is_over)
        turns_finish(match);
    else
        turns_begin(match, effects, round->turn);
}

void duel_open_board(match_t *match, effects_t *effects, uint32_t number) {
    duel_state_t *state = match->state;
    gyul_board_t board;
    if (number <= state->settings.board_count)
        board = state->settings.boards[number - 1];
    else
        gyul_board_draw(&board, &state->seed, number, 0);
    state->present = duel_round_new(number, &board, duel_starter(&state->seed, number));
    phase_open(match, effects, &DUEL_PHASE_ROUND, number);
    begin_next_turn(match, effects);
}

duel_mark_t duel_play_call(match_t *match, effects_t *effects, duel_call_t call) {
    duel_mark_t mark = judge_call(match, effects, call);
    if (!duel_state(match)->present.after_hap) begin_next_turn(match, effects);
    return mark;
}

status_t duel_may_act(const match_t *match, unsigned seat, problem_t *problem) {
    if (match->phase != &DUEL_PHASE_ROUND) return STATUS_OK; /* The call's own check refuses it. */
    if (match->paused_ms) return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_DUEL_CALL_PAUSED);
    const duel_round_t *round = &duel_state(match)->present;
    return duel_round_check_turn(round, seat, match->seats[round->turn].name, problem);
}

readiness_t duel_readiness(const match_t *match, unsigned seat) {
    if (match->phase == &DUEL_PHASE_BREAK) return READY_WHEN_SAID;
    return seat == match_turn(match) ? READY_NOT_YET : READY_ALREADY;
}

void duel_time_out(match_t *match, unsigned seat, effects_t *effects) {
    (void)seat;
    duel_play_call(match, effects, DUEL_TIMEOUT);
}

/* X5. After a hap only the 5 s start afresh. The hap stands, and its caller neither loses the
 * chance of a GYUL nor gets a second hap. */
void duel_interrupted(match_t *match, int64_t lost_ms, effects_t *effects) {
    (void)lost_ms;
    if (match_turn(match) == NOBODY) return;
    int64_t turn_ms = (int64_t)clock_phase_seconds(match, &DUEL_PHASE_ROUND) * SECOND_MS;
    turns_restart(match, effects, duel_state(match)->present.after_hap ? AFTER_HAP_MS : turn_ms);
}

void duel_frozen(match_t *match, unsigned seat, effects_t *effects) {
    if (seat == match_turn(match) && match->seats[seat].is_frozen)
        duel_play_call(match, effects, DUEL_TIMEOUT);
}
