/* The game interface, tried with a game that is played in turns, each against its own clock. */
#include "common/games/games.h"
#include "common/match/lifetime.h"
#include "tests/support/example_game.h"
#include "tests/support/sandbox.h"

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
    assert_phase(s, "finished", 1);
    sandbox_destroy(&s);
}

static void a_turn_that_runs_out_passes_on_and_the_log_replays(void **state) {
    (void)state;
    sandbox_t *s = open_relay(TWO_SEATS);
    sandbox_wait(s, TURN_MS - 1);
    assert_int_equal(relay_of(s->match)->turn, 0);
    s->now_ms++;
    REFUSED(s, FAILED_PRECONDITION, "your time", ANN, "SubmitAnswer", NO_FIELDS);
    sandbox_wait(s, 0);
    assert_int_equal(s->command.not_before_ms, s->now_ms);
    CALL(s, BOB, "SubmitAnswer", NO_FIELDS);
    sandbox_wait(s, 4 * (int64_t)TURN_MS);
    assert_phase(s, "finished", 1);

    match_t *again = match_new(s->match->id, games);
    replay_t replay;
    replay_open_on(&replay, again, 0, sandbox_log_copy(s));
    while (replay_next(&replay)) continue;
    assert_int_equal(replay_close(&replay, NULL), STATUS_OK);
    assert_int_equal(relay_of(again)->moves[ANN], 0);
    assert_int_equal(relay_of(again)->moves[BOB], 1);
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
    assert_phase(s, "finished", 1);
    assert_int_equal(relay_of(s->match)->moves[1], TURNS / 2);
    sandbox_destroy(&s);
}

static void a_missing_member_of_a_game_is_named(void **state) {
    (void)state;
    for (const game_t *const *game = all_games; *game; game++)
        assert_null(game_missing_member(*game));
    assert_null(game_missing_member(&relay_game));

    game_t game = relay_game;
    game_record_t record = *game.record;
    record.picture = NULL;
    game.record = &record;
    assert_string_equal(game_missing_member(&game), "record->picture");
    game.record = NULL;
    assert_string_equal(game_missing_member(&game), "record");
    game.state_size = NULL;
    assert_string_equal(game_missing_member(&game), "state_size");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_seat_whose_turn_it_is_may_move),
        cmocka_unit_test(a_turn_that_runs_out_passes_on_and_the_log_replays),
        cmocka_unit_test(a_pause_or_an_outage_takes_nothing_from_a_turn),
        cmocka_unit_test(a_bot_waits_for_its_turn),
        cmocka_unit_test(a_missing_member_of_a_game_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
