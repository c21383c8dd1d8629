/* The calls that a service's own code makes: worker_call() and worker_inspect(). */
#include "tests/unit/worker/rig.h"

typedef struct {
    int count;
    status_t status;
    bool is_paused;
    size_t entry_count;
    uint32_t record_count;
} seen_t;

static void note(void *context, const worker_result_t *result) {
    seen_t *seen = context;
    *seen = (seen_t){.count = seen->count + 1,
                     .status = result->status,
                     .is_paused = result->match && result->match->paused_ms,
                     .entry_count = result->entries.count,
                     .record_count = result->version.count};
}

static void chat_at(service_kind_t kind, worker_done_fn *done, seen_t *seen) {
    worker_call(rig.workers[kind], rig_caller(ANN), rig_request("SendChat", "'text':'hello'"), done,
                seen);
}

static void note_and_chat_again(void *context, const worker_result_t *result) {
    note(context, result);
    chat_at(SERVICE_RESOLVER, note, context);
}

static void a_local_command_is_never_passed_on(void **state) {
    (void)state;
    rig_open_round(HUNT);
    seen_t seen = {0};
    chat_at(SERVICE_LOBBY, note, &seen);
    rig_settle();
    assert_int_equal(seen.count, 1);
    assert_int_equal(seen.status, STATUS_OK);
    assert_records("send_chat");
    assert_rpc_calls("resolver.Advance");
}

static void a_refusal_does_not_come_from_within_the_call(void **state) {
    (void)state;
    seen_t seen = {0};
    worker_inspect(rig.workers[SERVICE_LOBBY], "no id", false, note, &seen);
    assert_int_equal(seen.count, 0);
    rig_flush();
    assert_int_equal(seen.count, 1);
    assert_int_equal(seen.status, STATUS_NOT_FOUND);
}

static void an_inspection_shows_the_match_as_it_is_stored(void **state) {
    (void)state;
    rig_create(HUNT);
    rig_append_chat("theirs");
    seen_t seen = {0};
    worker_inspect(rig.workers[SERVICE_LOBBY], rig.match->id, true, note, &seen);
    rig_send(SERVICE_LOBBY, HOST, "PauseMatch", "");
    rig_flush();
    assert_int_equal(seen.count, 0);
    rig_settle();
    assert_int_equal(seen.count, 1);
    assert_true(seen.is_paused);
    assert_int_equal(seen.entry_count, 3);
    assert_int_equal(seen.record_count, rig.match->n_records);
}

static void a_callback_may_make_the_next_call(void **state) {
    (void)state;
    rig_open_round(HUNT);
    seen_t seen = {0};
    chat_at(SERVICE_RESOLVER, note_and_chat_again, &seen);
    rig_settle();
    assert_int_equal(seen.count, 2);
    assert_records("send_chat send_chat");
}

static void a_call_that_a_callback_makes_as_the_store_closes_is_answered(void **state) {
    (void)state;
    rig_open_round(HUNT);
    seen_t seen = {0};
    chat_at(SERVICE_RESOLVER, note_and_chat_again, &seen);
    rig_stop(SERVICE_RESOLVER);
    assert_int_equal(seen.count, 2);
    assert_int_equal(seen.status, STATUS_UNAVAILABLE);
}

static void a_call_that_a_callback_makes_as_the_worker_stops_is_answered(void **state) {
    (void)state;
    rig_open_round(HUNT);
    seen_t seen = {0};
    chat_at(SERVICE_RESOLVER, note_and_chat_again, &seen);
    worker_destroy(&rig.workers[SERVICE_RESOLVER]);
    assert_int_equal(seen.count, 2);
    assert_int_equal(seen.status, STATUS_UNAVAILABLE);
    assert_store_calls("");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_local_command_is_never_passed_on),
        RIG_TEST(a_refusal_does_not_come_from_within_the_call),
        RIG_TEST(an_inspection_shows_the_match_as_it_is_stored),
        RIG_TEST(a_callback_may_make_the_next_call),
        RIG_TEST(a_call_that_a_callback_makes_as_the_store_closes_is_answered),
        RIG_TEST(a_call_that_a_callback_makes_as_the_worker_stops_is_answered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
