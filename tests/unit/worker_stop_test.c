/* Stopping in each state of a transaction. Every call is answered, and the leak sanitizer sees to
 * it that nothing is left. */
#include "common/worker/probe.h"
#include "tests/unit/worker/rig.h"

static void stopping_before_a_transaction_starts(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *chat = rig_chat(SERVICE_RESOLVER, ANN, "hello");
    worker_destroy(&rig.workers[SERVICE_RESOLVER]);
    assert_outcome(chat, "unavailable worker.stopped");
    rig_flush();
    assert_int_equal(fake_store_waiting(), 0);
}

static void stopping_during_a_load(void **state) {
    (void)state;
    rig_create(GYUL);
    call_t *watch = rig_send(SERVICE_SCORING, ANN, "Watch", "");
    rig_flush();
    rig_stop(SERVICE_SCORING);
    assert_int_equal(watch->status, STATUS_UNAVAILABLE);
    assert_store_calls("failed");
}

static void stopping_during_a_commit_with_calls_behind_it(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *chat = rig_chat(SERVICE_RESOLVER, ANN, "hello");
    rig_flush();
    call_t *queued = rig_send(SERVICE_RESOLVER, BOB, "GetView", "");
    rig_stop(SERVICE_RESOLVER);
    assert_int_equal(chat->status, STATUS_UNAVAILABLE);
    assert_int_equal(queued->status, STATUS_UNAVAILABLE);
}

static void stopping_while_scoring_is_asked(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *close = rig_send(SERVICE_RESOLVER, HOST, "ClosePhase", "'phase':'round','round':1");
    rig_flush();
    assert_rpc_calls("scoring.ScoreRound");
    rig_stop(SERVICE_RESOLVER);
    assert_int_equal(close->status, STATUS_UNAVAILABLE);
    assert_records("");
}

static void stopping_while_a_command_is_with_its_owner(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *chat = rig_chat(SERVICE_LOBBY, ANN, "hello");
    rig_flush();
    fake_store_answer();
    assert_rpc_calls("resolver.SendChat");
    rig_stop(SERVICE_LOBBY);
    assert_int_equal(chat->status, STATUS_UNAVAILABLE);
}

static void stopping_with_a_probe_in_flight_and_events_gathered(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = rig_watch(BOB);
    rig_call(SERVICE_RESOLVER, ANN, "SubmitOrder", STAY);
    /* Only the probe's alarm rings, so the order's event still waits. */
    fake_runtime.now_ms += PROBE_EVERY_MS;
    probe_some(rig.workers[SERVICE_RESOLVER]);
    rig_stop(SERVICE_RESOLVER);
    assert_store_calls("commit failed");
    assert_events(watch, "");
    assert_true(list_is_empty(&fake_runtime.alarms));
}

static void a_draining_worker_leaves_a_match_of_bots_to_a_timer(void **state) {
    (void)state;
    rig.services[SERVICE_RESOLVER].is_draining = true;
    rig_create("'game':'hap-hunt','seats':[{'bot':'random'},{'bot':'random'}]");
    assert_string_equal(rig_view()->phase, "round");
    assert_in_range(rig.match->due_ms, fake_store.now_ms + 1, fake_store.now_ms + SECOND_MS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(stopping_before_a_transaction_starts),
        RIG_TEST(stopping_during_a_load),
        RIG_TEST(stopping_during_a_commit_with_calls_behind_it),
        RIG_TEST(stopping_while_scoring_is_asked),
        RIG_TEST(stopping_while_a_command_is_with_its_owner),
        RIG_TEST(stopping_with_a_probe_in_flight_and_events_gathered),
        RIG_TEST(a_draining_worker_leaves_a_match_of_bots_to_a_timer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
