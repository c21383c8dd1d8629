/* A transaction's life: batches, commits, conflicts, a store that fails, and the limits. */
#include "common/worker/batch.h"
#include "tests/unit/worker/rig.h"

static void answers_and_events_wait_for_the_commit(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = rig_watch(BOB);
    call_t *chat = rig_chat(SERVICE_RESOLVER, ANN, "hello");
    rig_flush();
    fake_store_run();
    rig_pass(500);
    assert_records("send_chat");
    assert_outcome(chat, "waiting");
    assert_int_equal(watch->message_count, 0);
    assert_false(worker_is_idle(rig.workers[SERVICE_RESOLVER]));

    fake_store_answer();
    assert_outcome(chat, "ok");
    assert_events(watch, "hello");
    assert_store_calls("commit");
    assert_rpc_calls("");
    assert_true(worker_is_idle(rig.workers[SERVICE_RESOLVER]));
}

static void reads_and_refusals_wait_for_a_check_and_store_nothing(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *read = rig_send(SERVICE_RESOLVER, ANN, "GetView", "");
    call_t *refused = rig_send(SERVICE_RESOLVER, HOST, "ResumeMatch", "");
    rig_flush();
    assert_outcome(read, "waiting");
    assert_outcome(refused, "waiting");

    rig_settle();
    assert_outcome(read, "ok");
    assert_outcome(refused, "failed_precondition resume.not-paused");
    assert_store_calls("check");
}

static void calls_that_come_together_share_a_commit(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *first = rig_chat(SERVICE_RESOLVER, ANN, "one");
    call_t *refused = rig_chat(SERVICE_RESOLVER, ANN, " ");
    call_t *order = rig_send(SERVICE_RESOLVER, BOB, "SubmitOrder", STAY);
    rig_flush();
    call_t *later = rig_chat(SERVICE_RESOLVER, ANN, "two");
    rig_chat(SERVICE_RESOLVER, BOB, "three");
    rig_flush();
    assert_int_equal(fake_store_waiting(), 1);

    fake_store_answer();
    assert_outcome(first, "ok");
    assert_outcome(refused, "invalid_argument chat.empty");
    assert_outcome(order, "ok");
    assert_outcome(later, "waiting");
    rig_settle();
    assert_outcome(later, "ok");
    assert_records("send_chat+submit_order send_chat+send_chat");
}

static void a_batch_has_a_limit_and_the_rest_follows(void **state) {
    (void)state;
    rig_open_round(HUNT);
    for (int i = 0; i < BATCH_JOBS_MAX + 1; i++) rig_chat(SERVICE_RESOLVER, ANN, "again");
    rig_settle();
    assert_store_calls("commit commit");
    assert_int_equal(rig_entries(-2).count, BATCH_JOBS_MAX);
    assert_int_equal(rig_entries(-1).count, 1);
}

static void a_conflict_reloads_and_tries_again_in_the_order_of_arrival(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = rig_watch(BOB);
    call_t *chat = rig_chat(SERVICE_RESOLVER, ANN, "first");
    rig_flush();
    rig_append_chat("theirs");
    rig_chat(SERVICE_RESOLVER, ANN, "second");
    fake_store_answer();
    fake_store_answer();
    assert_store_calls("conflict load");
    assert_int_equal(fake_store.loaded_count, 1);
    assert_outcome(chat, "waiting");
    assert_int_equal(watch->message_count, 0);

    rig_settle();
    assert_outcome(chat, "ok");
    assert_records("send_chat+send_chat");
    assert_events(watch, "theirs first second");
}

static void pause_behind_the_workers_back(void) {
    entry_t *entry = rig_chat_entry("");
    entry->command_case = COMMAND(PAUSE_MATCH);
    entry->pause_match = MESSAGE_NEW(&rig.arena, hap__v1__pause_match_request);
    rig_append(entry, RECORD_FORMAT);
}

static void watchers_hear_nothing_of_an_entry_that_a_conflict_discards(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = rig_watch(BOB);
    pause_behind_the_workers_back();
    call_t *pause = rig_send(SERVICE_RESOLVER, HOST, "PauseMatch", "");
    rig_settle();
    assert_outcome(pause, "failed_precondition pause.twice");
    assert_store_calls("conflict load check");
    assert_events(watch, "paused");
}

static void a_refusal_by_a_stale_copy_does_not_stand(void **state) {
    (void)state;
    rig_open_round(HUNT);
    pause_behind_the_workers_back();
    call_t *resume = rig_send(SERVICE_RESOLVER, HOST, "ResumeMatch", "");
    rig_settle();
    assert_outcome(resume, "ok");
    assert_store_calls("conflict load commit");
}

static void a_commit_that_the_store_refuses_leaves_no_trace(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = rig_watch(BOB);
    call_t *pause = rig_send(SERVICE_RESOLVER, HOST, "PauseMatch", "");
    rig_flush();
    call_t *queued = rig_chat(SERVICE_RESOLVER, ANN, "queued");
    fake_store_fail(STATUS_RESOURCE_EXHAUSTED);
    rig_settle();
    assert_int_equal(pause->status, STATUS_RESOURCE_EXHAUSTED);
    assert_int_equal(queued->status, STATUS_RESOURCE_EXHAUSTED);

    rig_call(SERVICE_RESOLVER, ANN, "SendChat", "'text':'next'");
    assert_records("send_chat");
    assert_events(watch, "next");
    assert_false(watch->view->paused);
}

static void a_load_that_fails_is_made_again_for_the_next_call(void **state) {
    (void)state;
    rig_create(GYUL);
    call_t *read = rig_send(SERVICE_SCORING, ANN, "GetView", "");
    rig_flush();
    fake_store_fail(STATUS_UNAVAILABLE);
    assert_int_equal(read->status, STATUS_UNAVAILABLE);
    assert_null(rig.match->aside_reason);
    rig_call(SERVICE_SCORING, ANN, "GetView", "");
    assert_store_calls("failed load check");
}

static void a_new_match_is_stored_without_a_load(void **state) {
    (void)state;
    const Hap__V1__CreateMatchResponse *created =
        rig_call(SERVICE_LOBBY, PLATFORM, "CreateMatch", "'requestId':'new','listed':true," HUNT);
    rig.match = fake_store_match(created->match_id);
    assert_records("created");
    assert_true(rig.match->is_in_outbox);
    assert_true(rig.match->is_due_in_lobby);
    rig_call(SERVICE_LOBBY, ANN, "SendChat", "'text':'hello'");
    assert_store_calls("commit commit");
}

static void the_commit_that_ends_a_match_says_so(void **state) {
    (void)state;
    rig_open_round(HUNT);
    assert_false(rig.match->is_over);
    rig_call(SERVICE_RESOLVER, HOST, "AbortMatch", "");
    assert_true(rig.match->is_over);
    assert_int_equal(rig.match->due_ms, 0);
    rig_call(SERVICE_RESOLVER, HOST, "GetView", "");
    assert_store_calls("commit check");
}

static void any_entry_of_a_batch_can_mark_the_outbox(void **state) {
    (void)state;
    rig_open_round("'listed':true," HUNT);
    rig.match->is_in_outbox = false;
    rig_call(SERVICE_RESOLVER, ANN, "SendChat", "'text':'hello'");
    assert_false(rig.match->is_in_outbox);
    rig_send(SERVICE_RESOLVER, HOST, "PauseMatch", "");
    rig_call(SERVICE_RESOLVER, ANN, "SendChat", "'text':'hello'");
    assert_true(rig.match->is_in_outbox);
}

static void a_match_that_does_not_exist_is_not_found(void **state) {
    (void)state;
    rig.match = fake_store_match("haaaaaaaaaaaaaaa");
    call_t *chat = rig_chat(SERVICE_RESOLVER, HOST, "hello");
    call_t *advance = rig_advance(SERVICE_RESOLVER);
    assert_outcome(rig_send(SERVICE_RESOLVER, HOST, "GetView", "'matchId':'../x'"),
                   "not_found match.bad-id");
    rig_settle();
    assert_outcome(chat, "not_found match.not-found");
    assert_outcome(advance, "not_found match.long-gone");
    assert_store_calls("load");
}

static void a_full_queue_refuses_calls_for_that_match_alone(void **state) {
    (void)state;
    rig_open_round(HUNT);
    stored_match_t *other = rig.match;
    rig_open_round(HUNT);
    call_t *last = NULL;
    for (int i = 0; i < WORKER_WAITING_MAX; i++) last = rig_advance(SERVICE_RESOLVER);
    rig_flush();
    assert_outcome(rig_advance(SERVICE_RESOLVER), "resource_exhausted worker.queue-full");
    fake_store_answer();
    call_t *after_a_batch = rig_advance(SERVICE_RESOLVER);
    rig.match = other;
    call_t *elsewhere = rig_advance(SERVICE_RESOLVER);

    rig_flush();
    fake_store_answer();
    fake_store_answer();
    assert_outcome(elsewhere, "ok");
    assert_outcome(last, "waiting");
    rig_settle();
    assert_outcome(last, "ok");
    assert_outcome(after_a_batch, "ok");
}

/* Another writer gets in ahead of each of the resolver's next commits. */
static void lose_races(int count) {
    for (int i = 0; i < count; i++) {
        rig_append_chat("theirs");
        fake_store_answer();
        if (fake_store_waiting()) fake_store_answer();
    }
}

static void a_call_fails_after_too_many_conflicts(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *chat = rig_chat(SERVICE_RESOLVER, ANN, "unlucky");
    rig_flush();
    lose_races(WORKER_TRIES_MAX - 1);
    assert_outcome(chat, "waiting");
    lose_races(1);
    assert_outcome(chat, "unavailable worker.changing-too-fast");
    rig_settle();
    assert_records("");
}

static void each_transaction_counts_its_own_tries(void **state) {
    (void)state;
    rig_open_round(HUNT);
    for (int i = 0; i < 2; i++) {
        call_t *chat = rig_chat(SERVICE_RESOLVER, ANN, "lucky");
        rig_flush();
        lose_races(WORKER_TRIES_MAX / 2 + 1);
        rig_settle();
        assert_outcome(chat, "ok");
    }
}

static void a_call_whose_time_runs_out_in_the_queue_is_not_applied(void **state) {
    (void)state;
    rig_open_round(HUNT);
    rig_chat(SERVICE_RESOLVER, ANN, "slow");
    rig_flush();
    call_t *queued = rig_chat(SERVICE_RESOLVER, BOB, "given up");
    rig_pass(RPC_TIMEOUT_MS);
    rig_settle();
    assert_outcome(queued, "deadline_exceeded worker.waited-too-long");
    assert_records("send_chat");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(answers_and_events_wait_for_the_commit),
        RIG_TEST(reads_and_refusals_wait_for_a_check_and_store_nothing),
        RIG_TEST(calls_that_come_together_share_a_commit),
        RIG_TEST(a_batch_has_a_limit_and_the_rest_follows),
        RIG_TEST(a_conflict_reloads_and_tries_again_in_the_order_of_arrival),
        RIG_TEST(watchers_hear_nothing_of_an_entry_that_a_conflict_discards),
        RIG_TEST(a_refusal_by_a_stale_copy_does_not_stand),
        RIG_TEST(a_commit_that_the_store_refuses_leaves_no_trace),
        RIG_TEST(a_load_that_fails_is_made_again_for_the_next_call),
        RIG_TEST(a_new_match_is_stored_without_a_load),
        RIG_TEST(the_commit_that_ends_a_match_says_so),
        RIG_TEST(any_entry_of_a_batch_can_mark_the_outbox),
        RIG_TEST(a_match_that_does_not_exist_is_not_found),
        RIG_TEST(a_full_queue_refuses_calls_for_that_match_alone),
        RIG_TEST(a_call_fails_after_too_many_conflicts),
        RIG_TEST(each_transaction_counts_its_own_tries),
        RIG_TEST(a_call_whose_time_runs_out_in_the_queue_is_not_applied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
