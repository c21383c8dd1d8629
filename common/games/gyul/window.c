#include "common/games/gyul/window.h"

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/match/bots.h"
#include "common/match/clock.h"
#include "common/match/commands/quota.h"
#include "common/match/events.h"
#include "common/match/people.h"
#include "common/match/phase.h"
#include "common/match/result.h"

void gyul_window_open(match_t *match, uint32_t round, effects_t *effects) {
    gyul_state_t *state = match->state;
    uint32_t last = round > state->settings.rounds ? round : state->settings.rounds;
    gyul_rounds_open(state, round, last - round + 1);
    memset(state->clocks, 0, state->slot_count * sizeof *state->clocks);
    phase_open(match, effects, &GYUL_PHASE_WINDOW, round);
}

bool gyul_window_is_running(const match_t *match, unsigned seat) {
    const gyul_round_t *round = gyul_present(match, seat);
    return match->phase == &GYUL_PHASE_WINDOW && round && round->sheets[seat].own;
}

int64_t gyul_window_started_ms(const match_t *match, unsigned seat) {
    return match->opened_ms + gyul_state(match)->clocks[seat].start_offset_ms;
}

/* A round ends early only on a correct GYUL, so the time at which a rival finishes is a part of
 * their result. A host who plays is not told of it (Y14). */
static bool host_sees_finish(const match_t *match) {
    return !people_host_plays(match);
}

char *gyul_window_progress(const match_t *match, unsigned seat) {
    const gyul_state_t *state = gyul_state(match);
    if (!state->clocks[seat].has_begun) return "waiting";
    return gyul_is_done(state, seat) && host_sees_finish(match) ? "finished" : "playing";
}

/* Tells a seat of its present round, and has its bot look again. */
static Hap__V1__Event *tell(match_t *match, unsigned seat, const char *kind, phrase_key_t key,
                            effects_t *effects) {
    uint32_t round = gyul_present(match, seat)->number;
    Hap__V1__Event *event = EVENT(match, effects, seat_bit(seat), kind, seat, key, .round = round);
    if (event) event->round = round;
    bots_wake(match, seat);
    return event;
}

static void move_on(own_clock_t *clock) {
    clock->ended++;
    clock->voids = 0;
}

void gyul_window_end_round(match_t *match, unsigned seat, effects_t *effects) {
    gyul_state_t *state = match->state;
    clock_stop_seat(match, seat);
    tell(match, seat, "round-ended", KEY_GYUL_EVENT_ROUND_ENDED, effects);
    move_on(&state->clocks[seat]);
    effects->keeps_duties = false;
    if (gyul_is_done(state, seat) && host_sees_finish(match))
        EVENT(match, effects, THE_HOST, "progress", seat, KEY_GYUL_EVENT_PLAYER_FINISHED);
}

static void void_round(match_t *match, unsigned seat, effects_t *effects) {
    clock_stop_seat(match, seat);
    gyul_round_wipe(gyul_present(match, seat), seat);
    own_clock_t *clock = &gyul_state(match)->clocks[seat];
    clock->voids += clock->voids < UINT16_MAX;
    quota_renew_round(match, seat);
    tell(match, seat, "round-void", KEY_GYUL_EVENT_ROUND_VOID, effects);
    effects->notified |= seat_bit(seat);
}

void gyul_window_void_running(match_t *match, effects_t *effects) {
    /* The step keeps a late answer off the new board. It rises even if no round is running, since
     * who is playing is a secret. */
    match->extra_steps++;
    /* A deadline that an outage covered has been given the lost time by now, so it lies after the
     * outage's end. One that had passed before it has only not been noticed yet. */
    int64_t cut_ms = match->paused_ms ? match->paused_ms : match->running_ms;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        if (!gyul_window_is_running(match, seat)) continue;
        if (match->seats[seat].deadline_ms > cut_ms)
            void_round(match, seat, effects);
        else
            gyul_window_end_round(match, seat, effects);
    }
}

void gyul_window_frozen(match_t *match, unsigned seat, effects_t *effects) {
    if (gyul_window_is_running(match, seat)) gyul_window_end_round(match, seat, effects);
}

/* The sheet's correct GYUL, or NULL. */
static mark_t *closing_mark(const marked_sheet_t *sheet) {
    for (size_t i = 0; i < sheet->mark_count; i++)
        if (sheet->marks[i].verdict == VERDICT_GYUL) return &sheet->marks[i];
    return NULL;
}

static void give_bonus(const match_t *match, gyul_round_t *round) {
    uint32_t times_ms[GYUL_PLAYERS_MAX] = {0};
    gyul_seats_t timed = 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        const mark_t *mark = closing_mark(&round->sheets[seat]);
        if (!mark || round->sheets[seat].own->is_replay) continue;
        times_ms[seat] = mark->after_ms;
        timed |= seat_bit(seat);
    }
    round->fastest = gyul_fastest(times_ms, timed & ~result_forfeits(match, NULL));
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        mark_t *mark = closing_mark(&round->sheets[seat]);
        if (!mark || !(round->fastest & seat_bit(seat))) continue;
        mark->verdict = VERDICT_FIRST_GYUL;
        round->sheets[seat].sheet.points += GYUL_BONUS_POINTS;
    }
}

gyul_seats_t gyul_window_settle(match_t *match) {
    gyul_state_t *state = match->state;
    for (size_t i = 0; i < state->open.count; i++) give_bonus(match, &state->open.items[i]);
    gyul_seats_t absent = 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (!state->clocks[seat].has_begun) absent |= seat_bit(seat);
    return absent;
}

status_t gyul_window_expect_round(const match_t *match, uint32_t round, problem_t *problem) {
    const gyul_state_t *state = gyul_state(match);
    if (!state->clocks) return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_GYUL_CALL_NO_WINDOW);
    if (match->phase != &GYUL_PHASE_WINDOW)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_GYUL_CALL_WINDOW_NOT_OPEN);
    uint32_t last = match->round + state->open.count - 1;
    if (round >= match->round && round <= last) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_GYUL_CALL_ROUND_NOT_IN_WINDOW,
                  .field = "round", .min = match->round, .max = last);
}

status_t gyul_window_expect_running(const match_t *match, unsigned seat, uint32_t round,
                                    problem_t *problem) {
    TRY(gyul_window_expect_round(match, round, problem));
    const gyul_round_t *present = gyul_present(match, seat);
    if (!present || round < present->number)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_GYUL_CALL_ROUND_OVER,
                      .round = round);
    if (round == present->number && gyul_window_is_running(match, seat)) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_GYUL_CALL_ROUND_NOT_STARTED,
                  .round = round);
}

/* StartRound */

/* The test round counts for nothing, so nobody has to play it or sit it out. */
static bool leaves_test(const gyul_round_t *present, uint32_t asked) {
    return present->number == 0 && asked == 1;
}

static status_t check_start(const match_t *match, command_t *command, problem_t *problem) {
    uint32_t asked = command->entry->start_round->round;
    TRY(gyul_window_expect_round(match, asked, problem));
    if (match->paused_ms)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_GYUL_CALL_START_PAUSED);
    const gyul_round_t *present = gyul_present(match, command->seat);
    if (!present) return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_GYUL_CALL_ALL_PLAYED);
    if (leaves_test(present, asked)) return STATUS_OK;
    if (gyul_window_is_running(match, command->seat))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_GYUL_CALL_ROUND_RUNNING,
                      .round = present->number);
    if (asked == present->number) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_GYUL_CALL_ROUND_NOT_NEXT,
                  .field = "round", .round = present->number);
}

/* Y12, Y15. Each void replaces the board before it, so the seat never gets that one again. */
static gyul_board_t deal(const gyul_state_t *state, const gyul_round_t *round, unsigned seat) {
    gyul_board_t board = round->board;
    random_t random;
    random_init(&random, &state->seed, round->number, PURPOSE_GYUL_SHUFFLE, seat);
    gyul_board_shuffle(&board, &random);
    for (unsigned i = 0; i < state->clocks[seat].voids; i++) gyul_board_replace(&board, &random);
    return board;
}

static void apply_start(match_t *match, const command_t *command, effects_t *effects) {
    gyul_state_t *state = match->state;
    unsigned seat = command->seat;
    own_clock_t *clock = &state->clocks[seat];
    if (gyul_window_is_running(match, seat))
        gyul_window_end_round(match, seat, effects);
    else if (leaves_test(gyul_present(match, seat), command->entry->start_round->round))
        move_on(clock);

    gyul_round_t *round = gyul_present(match, seat);
    own_round_t own = {deal(state, round, seat), clock->voids > 0, match->now_ms};
    round->sheets[seat].own = memory_dup(&own, sizeof own);
    clock->start_offset_ms = match->now_ms - match->opened_ms;
    clock_start_seat(match, seat,
                     (int64_t)clock_phase_seconds(match, &GYUL_PHASE_ROUND) * SECOND_MS);
    int64_t deadline_ms = clock_deadline_ms(match, seat);
    Hap__V1__Event *event =
        tell(match, seat, "round-started", KEY_GYUL_EVENT_ROUND_STARTED, effects);
    if (event) event->deadline = timestamp_new(effects->arena, deadline_ms);
    if (!clock->has_begun)
        EVENT(match, effects, THE_HOST, "progress", seat, KEY_GYUL_EVENT_PLAYER_BEGAN);
    clock->has_begun = true;

    Hap__V1__StartRoundResponse *reply = effects->reply;
    if (!reply) return;
    reply->symbols = gyul_board_names(&own.board, effects->arena, &reply->n_symbols);
    reply->deadline = timestamp_new(effects->arena, deadline_ms);
}

const handler_t gyul_window_handlers[] = {
    {COMMAND(START_ROUND), COMMAND_MOVE, check_start, apply_start},
    {0},
};
