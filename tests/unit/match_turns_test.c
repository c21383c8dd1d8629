/* The game interface, tried with a game that is played in turns, each against its own clock. It is
 * also the smallest example of a game: six turns of ten seconds, with SubmitAnswer as the move. */
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/match/clock.h"
#include "common/match/events.h"
#include "common/match/phase.h"
#include "tests/support/sandbox.h"

enum { TURNS = 6, TURN_MS = 10 * SECOND_MS };

typedef struct {
    unsigned turn;
    unsigned lost_turns;
} relay_t;

static const phase_t RELAY_ROUND = {.name = "round",
                                    .label = KEY_GYUL_PHASE_ROUND,
                                    .length = PHASE_LENGTH(round),
                                    .live_seconds = 600,
                                    .correspondence_seconds = 600,
                                    .skips_reminder = true};

static const relay_t *relay_of(const match_t *match) {
    return match->state;
}

static unsigned whose_turn(const match_t *match) {
    unsigned turn = relay_of(match)->turn;
    return turn < TURNS ? turn % match->seat_count : NOBODY;
}

static void start(match_t *match, effects_t *effects) {
    phase_open(match, effects, &RELAY_ROUND, 0);
    clock_start_seat(match, 0, TURN_MS);
}

static void end_turn(match_t *match, unsigned seat, effects_t *effects) {
    ((relay_t *)match->state)->turn++;
    clock_stop_seat(match, seat);
    if (whose_turn(match) != NOBODY) clock_start_seat(match, whose_turn(match), TURN_MS);
    EVENT(match, effects, EVERYBODY, "turn", seat, KEY_GYUL_EVENT_ANSWERED);
}

static void apply_move(match_t *match, const command_t *command, effects_t *effects) {
    end_turn(match, command->seat, effects);
}

static void time_out(match_t *match, unsigned seat, effects_t *effects) {
    ((relay_t *)match->state)->lost_turns++;
    end_turn(match, seat, effects);
}

static status_t may_act(const match_t *match, unsigned seat, problem_t *problem) {
    if (seat == whose_turn(match)) return STATUS_OK;
    return problem_set(problem, STATUS_FAILED_PRECONDITION, "it is not your turn");
}

static readiness_t readiness(const match_t *match, unsigned seat) {
    (void)seat;
    return whose_turn(match) == NOBODY ? READY_ALREADY : READY_NOT_YET;
}

static void finish(match_t *match, const command_t *command, effects_t *effects) {
    (void)command;
    phase_end_match(match, effects, &PHASE_FINISHED, KEY_GYUL_EVENT_WON, PARAMS(.player = "all"));
}

static bot_move_t bot_move(const match_t *match, const bot_situation_t *situation, arena_t *arena) {
    entry_t *entry = match_new_entry(match, situation->now_ms, arena);
    entry->command_case = COMMAND(SUBMIT_ANSWER);
    entry->submit_answer = MESSAGE_NEW(arena, hap__v1__submit_answer_request);
    return (bot_move_t){.entry = entry};
}

/* The hooks that this game has little or no use for. */

static uint32_t rules_version(void) {
    return 1;
}

static status_t admit_settings(const entry_t *entry, Hap__V1__DecidedSettings *decided,
                               arena_t *arena, problem_t *problem) {
    (void)entry, (void)decided, (void)arena, (void)problem;
    return STATUS_OK;
}

static status_t check_settings(const entry_t *entry, arena_t *arena, void **checked,
                               problem_t *problem) {
    (void)entry, (void)arena, (void)checked, (void)problem;
    return STATUS_OK;
}

static void *state_new(const match_t *match, const void *checked) {
    (void)match, (void)checked;
    return memory_new(sizeof(relay_t));
}

static void settings_view(const match_t *match, Hap__V1__Settings *settings, arena_t *arena) {
    (void)match, (void)settings, (void)arena;
}

static void public_view(const match_t *match, Hap__V1__View *view, arena_t *arena) {
    (void)match, (void)view, (void)arena;
}

static void private_view(const match_t *match, unsigned seat, Hap__V1__View *view, arena_t *arena) {
    (void)match, (void)seat, (void)view, (void)arena;
}

static Hap__V1__Standing **standings(const match_t *match, arena_t *arena, size_t *count) {
    (void)match, (void)arena;
    *count = 0;
    return NULL;
}

static const game_t relay_game = {
    .name = "relay",
    .service = SERVICE_SCORING,
    .rules_version = rules_version,
    .seats_min = 2,
    .seats_max = 4,
    .actions_max = 10,
    .talk_bytes_max = 1000,
    .phases = (const phase_t *const[]){&RELAY_ROUND, NULL},
    .settings = (const game_setting_t[]){{0}},
    .commands =
        (const handler_t *const[]){
            (const handler_t[]){{COMMAND(SUBMIT_ANSWER), COMMAND_MOVE, NULL, apply_move}, {0}},
            NULL},
    .admit_settings = admit_settings,
    .check_settings = check_settings,
    .state_new = state_new,
    .state_free = free,
    .start = start,
    .close = finish,
    .may_act = may_act,
    .readiness = readiness,
    .time_out = time_out,
    .bot_move = bot_move,
    .settings_view = settings_view,
    .public_view = public_view,
    .private_view = private_view,
    .standings = standings,
};

static const game_t *const games[] = {&relay_game, NULL};

static sandbox_t *open_relay(const char *seats) {
    sandbox_t *s = sandbox_new("relay");
    s->match->games = games;
    CALL(s, AS_PLATFORM, "CreateMatch", "'game':'relay',%s", seats);
    return s;
}

static void only_the_seat_whose_turn_it_is_may_move(void **state) {
    (void)state;
    sandbox_t *s = open_relay(TWO_SEATS);
    for (int turn = 0; turn < TURNS; turn++) {
        REFUSED(s, FAILED_PRECONDITION, "not your turn", 1 - turn % 2, "SubmitAnswer", NO_FIELDS);
        CALL(s, 1 - turn % 2, "SendChat", "'text':'hurry'");
        CALL(s, turn % 2, "SubmitAnswer", NO_FIELDS);
        assert_int_equal(s->command.not_after_ms, s->now_ms + TURN_MS);
    }
    assert_phase(s, "finished", 0);
    sandbox_destroy(&s);
}

static void a_turn_that_runs_out_passes_on_and_the_log_replays(void **state) {
    (void)state;
    sandbox_t *s = open_relay(TWO_SEATS);
    sandbox_wait(s, TURN_MS - 1);
    assert_int_equal(whose_turn(s->match), ANN);
    s->now_ms++;
    REFUSED(s, FAILED_PRECONDITION, "your time", ANN, "SubmitAnswer", NO_FIELDS);
    sandbox_wait(s, 0);
    assert_int_equal(s->command.not_before_ms, s->now_ms);
    CALL(s, BOB, "SubmitAnswer", NO_FIELDS);
    sandbox_wait(s, 4 * (int64_t)TURN_MS);
    assert_phase(s, "finished", 0);

    match_t *again = match_new(s->match->id, games);
    replay_t replay;
    replay_open_on(&replay, again, 0, sandbox_log_copy(s));
    while (replay_next(&replay)) continue;
    assert_int_equal(replay_close(&replay, NULL), STATUS_OK);
    assert_int_equal(relay_of(again)->lost_turns, 5);
    match_destroy(&again);
    sandbox_destroy(&s);
}

static void a_pause_or_an_outage_takes_nothing_from_a_turn(void **state) {
    (void)state;
    sandbox_t *s = open_relay(TWO_SEATS);
    sandbox_wait(s, 4000);
    CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
    sandbox_wait(s, 60000);
    CALL(s, AS_HOST, "ResumeMatch", NO_FIELDS);
    sandbox_wait(s, 1000);
    assert_true(sandbox_outage(s, 60000));
    assert_int_equal(due_time_ms(s->match), s->now_ms + 5000);
    assert_int_equal(relay_of(s->match)->turn, 0);
    sandbox_destroy(&s);
}

static void a_bot_waits_for_its_turn(void **state) {
    (void)state;
    sandbox_t *s = open_relay("'seats':[{'name':'ann'},{'bot':'random'}]");
    for (unsigned turn = 0; turn < TURNS; turn += 2) {
        assert_int_equal(relay_of(s->match)->turn, turn);
        CALL(s, ANN, "SubmitAnswer", NO_FIELDS);
    }
    assert_phase(s, "finished", 0);
    assert_int_equal(relay_of(s->match)->lost_turns, 0);
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_seat_whose_turn_it_is_may_move),
        cmocka_unit_test(a_turn_that_runs_out_passes_on_and_the_log_replays),
        cmocka_unit_test(a_pause_or_an_outage_takes_nothing_from_a_turn),
        cmocka_unit_test(a_bot_waits_for_its_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
