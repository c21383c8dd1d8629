/* A command that is sent again under its request id counts once. */
#include "tests/unit/worker/rig.h"

static call_t *extend(int seconds, const char *request_id) {
    return rig_send(SERVICE_RESOLVER, HOST, "ExtendPhase",
                    arena_printf(&rig.arena, "'seconds':%d,'requestId':'%s'", seconds, request_id));
}

static void assert_same_reply(const call_t *first, const call_t *second) {
    assert_outcome(first, "ok");
    assert_outcome(second, "ok");
    assert_true(first->reply.size > 0);
    assert_int_equal(first->reply.size, second->reply.size);
    assert_memory_equal(first->reply.data, second->reply.data, first->reply.size);
}

static void a_resend_gets_the_first_reply_though_the_match_has_moved_on(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *first = extend(10, "a");
    extend(20, "b");
    rig_settle();
    call_t *again = extend(10, "a");
    rig_settle();
    assert_same_reply(first, again);
    assert_store_calls("commit check");
}

static void a_resend_in_the_same_batch_counts_once(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *first = extend(10, "a");
    call_t *again = extend(10, "a");
    rig_settle();
    assert_same_reply(first, again);
    assert_records("extend_phase");
}

static void a_request_id_with_another_body_is_refused(void **state) {
    (void)state;
    rig_open_round(HUNT);
    extend(10, "a");
    rig_settle();
    call_t *other = extend(11, "a");
    rig_settle();
    assert_outcome(other, "invalid_argument request-id.reused");
    assert_records("extend_phase");
}

static void two_callers_may_use_one_request_id(void **state) {
    (void)state;
    rig_open_round(HUNT);
    rig_call(SERVICE_RESOLVER, ANN, "SendChat", "'requestId':'a','text':'hello'");
    rig_call(SERVICE_RESOLVER, BOB, "SendChat", "'requestId':'a','text':'hello'");
    assert_records("send_chat send_chat");
}

/* The answer to a commit is lost, and the client sends its command again. */
static void resend_after_an_unknown_outcome(bool was_stored, const char *store_calls) {
    rig_open_round(HUNT);
    call_t *watch = rig_watch(BOB);
    int64_t deadline_ms = rig_deadline_ms();
    call_t *first = extend(10, "a");
    rig_flush();
    if (was_stored) fake_store_run();
    fake_store_fail(STATUS_UNAVAILABLE);
    assert_int_equal(first->status, STATUS_UNAVAILABLE);
    assert_events(watch, "");

    const Hap__V1__ExtendPhaseResponse *reply =
        rig_call(SERVICE_RESOLVER, HOST, "ExtendPhase", "'seconds':10,'requestId':'a'");
    assert_int_equal(timestamp_ms(reply->deadline), deadline_ms + 10000);
    assert_records("extend_phase");
    assert_events(watch, "extended");
    assert_store_calls(store_calls);
}

static void a_resend_finds_a_commit_whose_answer_was_lost(void **state) {
    (void)state;
    resend_after_an_unknown_outcome(true, "commit failed load check");
}

static void a_resend_makes_good_a_commit_that_never_arrived(void **state) {
    (void)state;
    resend_after_an_unknown_outcome(false, "failed load commit");
}

static void a_resent_creation_gives_the_same_match_from_any_copy(void **state) {
    (void)state;
    call_t *first = rig_send(SERVICE_LOBBY, PLATFORM, "CreateMatch", "'requestId':'a'," HUNT);
    rig_settle();
    call_t *again = rig_send(SERVICE_RESOLVER, PLATFORM, "CreateMatch", "'requestId':'a'," HUNT);
    rig_settle();
    assert_same_reply(first, again);
    assert_store_calls("commit conflict load check");
    assert_rpc_calls("resolver.Advance");
}

/* A worker without a copy assumes that a match which it is asked to create does not exist. */
static void a_call_behind_a_refused_creation_sees_the_stored_match(void **state) {
    (void)state;
    rig_create(HUNT);
    call_t *creation =
        rig_send(SERVICE_RESOLVER, PLATFORM, "CreateMatch", "'requestId':'0','game':'hap-hunt'");
    call_t *read = rig_send(SERVICE_RESOLVER, ANN, "GetView", "");
    rig_settle();
    assert_int_equal(creation->status, STATUS_INVALID_ARGUMENT);
    assert_outcome(read, "ok");
}

/* Otherwise a resend would be refused once a release had lowered a limit. */
static void a_refused_creation_is_judged_again_by_what_is_stored(void **state) {
    (void)state;
    rig_send(SERVICE_LOBBY, PLATFORM, "CreateMatch", "'requestId':'a'," HUNT);
    rig_settle();
    call_t *used =
        rig_send(SERVICE_RESOLVER, PLATFORM, "CreateMatch", "'requestId':'a','game':'hap-hunt'");
    call_t *fresh =
        rig_send(SERVICE_RESOLVER, PLATFORM, "CreateMatch", "'requestId':'b','game':'hap-hunt'");
    rig_settle();
    assert_outcome(used, "invalid_argument request-id.reused");
    assert_outcome(fresh, "invalid_argument setting.seat-count");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_resend_gets_the_first_reply_though_the_match_has_moved_on),
        RIG_TEST(a_resend_in_the_same_batch_counts_once),
        RIG_TEST(a_request_id_with_another_body_is_refused),
        RIG_TEST(two_callers_may_use_one_request_id),
        RIG_TEST(a_resend_finds_a_commit_whose_answer_was_lost),
        RIG_TEST(a_resend_makes_good_a_commit_that_never_arrived),
        RIG_TEST(a_resent_creation_gives_the_same_match_from_any_copy),
        RIG_TEST(a_call_behind_a_refused_creation_sees_the_stored_match),
        RIG_TEST(a_refused_creation_is_judged_again_by_what_is_stored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
