/* A long past and a large audience: the history is made once, in slices, and delays no command. */
#include "common/runtime/metrics.h"
#include "common/worker/cache.h"
#include "common/worker/recall.h"
#include "tests/unit/worker/rig.h"

enum { LONG_LOG = 2000 };

static double counter(const char *name) {
    return metric_value(metric_counter(name, "", NULL));
}

static double entries_recalled(void) {
    return counter("hap_history_entries_total");
}

static const cached_t *cached(void) {
    return cache_find(rig.workers[SERVICE_RESOLVER], rig.match->id);
}

/* A match in its second round, of which the resolver has a copy and no history. */
static void open_match_with_talk(int lines) {
    rig_open_round(HUNT);
    rig_call(SERVICE_RESOLVER, ANN, "SubmitOrder", "'requestId':'old'," STAY);
    rig_call(SERVICE_RESOLVER, BOB, "SubmitOrder", STAY);
    for (int i = 0; i < lines; i++) rig_append_chat("a line of talk, to make the log long");
    rig_call(SERVICE_RESOLVER, HOST, "GetView", "");
    rig_clear_traces();
}

static void open_long_match(void) {
    open_match_with_talk(LONG_LOG);
}

/* Lets the store answer, and runs no slice. */
static void serve_commands(void) {
    for (rig_flush(); fake_store_waiting(); rig_flush()) fake_store_answer();
}

static call_t *watch_from(who_t who, uint32_t after, const char *cursor) {
    return rig_send(SERVICE_RESOLVER, who, "Watch",
                    arena_printf(&rig.arena, "'after':%u,'cursor':'%s'", after, cursor));
}

static void those_who_ask_together_share_one_replay_and_one_look_at_the_store(void **state) {
    (void)state;
    open_long_match();
    double before = entries_recalled();
    call_t *watches[100];
    for (uint32_t i = 0; i < COUNT_OF(watches); i++)
        watches[i] = watch_from(SPECTATOR, LONG_LOG - i, "");
    call_t *events = rig_send(SERVICE_RESOLVER, BOB, "ListEvents", "");
    call_t *report = rig_send(SERVICE_RESOLVER, BOB, "GetReport", "");
    call_t *resend = rig_send(SERVICE_RESOLVER, ANN, "SubmitOrder", "'requestId':'old'," STAY);
    rig_settle();
    assert_store_calls("check");
    assert_int_equal(entries_recalled() - before, cached()->journal.stored_count);
    uint32_t last = rig_view()->seq;
    for (size_t i = 0; i < COUNT_OF(watches); i++) assert_int_equal(watches[i]->seq, last);
    assert_outcome(events, "ok");
    assert_outcome(report, "ok");
    assert_outcome(resend, "ok");
}

static void a_small_call_replays_only_what_is_new_since_the_last(void **state) {
    (void)state;
    open_long_match();
    uint32_t seq = rig_watch(BOB)->seq;
    double before = entries_recalled();
    rig_call(SERVICE_RESOLVER, ANN, "SendChat", "'text':'new'");
    call_t *resumed = watch_from(BOB, seq, "");
    rig_call(SERVICE_RESOLVER, BOB, "ListEvents", arena_printf(&rig.arena, "'after':%u", seq));
    rig_call(SERVICE_RESOLVER, BOB, "GetReport", "");
    rig_call(SERVICE_RESOLVER, ANN, "SubmitOrder", "'requestId':'old'," STAY);
    assert_events(resumed, "new");
    assert_int_equal(entries_recalled() - before, 1);
}

static void a_long_match_that_is_played_has_its_history_ready(void **state) {
    (void)state;
    open_long_match();
    rig_call(SERVICE_RESOLVER, ANN, "SendChat", "'text':'new'");
    call_t *report = rig_send(SERVICE_RESOLVER, BOB, "GetReport", "");
    serve_commands();
    assert_outcome(report, "ok");
}

static void commands_are_served_between_the_slices_of_a_backlog(void **state) {
    (void)state;
    open_long_match();
    call_t *watch = watch_from(SPECTATOR, 0, "");
    serve_commands();
    int slices = 0;
    for (; watch->message_count == 0; slices++) {
        call_t *order =
            rig_send(SERVICE_RESOLVER, ANN, "SubmitOrder", "'round':2,'order':{'stay':true}");
        serve_commands();
        assert_outcome(order, "ok");
        fake_runtime_iterate();
    }
    assert_true(slices > 10);
    rig_settle();
    assert_int_equal(watch->seq, rig_view()->seq);
}

static void a_long_log_is_loaded_in_slices_while_other_matches_play(void **state) {
    (void)state;
    rig_open_round(HUNT);
    stored_match_t *other = rig.match;
    rig_open_round(HUNT);
    for (int i = 0; i < LONG_LOG; i++) rig_append_chat("talk");
    call_t *waiting = rig_send(SERVICE_RESOLVER, ANN, "SubmitOrder", STAY);
    serve_commands();
    assert_true(fake_runtime_iterate());
    rig.match = other;
    call_t *order = rig_send(SERVICE_RESOLVER, ANN, "SubmitOrder", STAY);
    serve_commands();
    assert_outcome(order, "ok");
    assert_outcome(waiting, "waiting");
    rig_settle();
    assert_outcome(waiting, "ok");
}

static void a_paused_reader_gets_no_more_until_it_resumes_and_misses_nothing(void **state) {
    (void)state;
    open_long_match();
    call_t *watch = watch_from(BOB, 0, "");
    watch->pauses_after = 2;
    rig_settle();
    rig_call(SERVICE_RESOLVER, ANN, "SendChat", "'text':'meanwhile'");
    assert_int_equal(watch->message_count, 2);
    assert_null(watch->view);
    watch->is_paused = false;
    fake_rpc_run_turns();
    assert_int_equal(watch->seq, watch->view->seq);
    assert_non_null(strstr(trace_read(&watch->events), "long meanwhile"));
}

static void a_reader_that_resumes_after_an_eviction_gets_the_rest(void **state) {
    (void)state;
    open_long_match();
    stored_match_t *match = rig.match;
    call_t *watch = watch_from(SPECTATOR, 0, "");
    watch->pauses_after = 1;
    rig_settle();
    rig.settings.cache_megabytes = 0;
    rig_open_round(HUNT);
    rig.match = match;
    assert_null(cached()->match);
    watch->is_paused = false;
    fake_rpc_run_turns();
    rig_settle();
    assert_int_equal(watch->seq, rig_view()->seq);
}

static void players_hear_while_the_crowd_waits_for_room(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *spectator = rig_watch(SPECTATOR);
    call_t *player = rig_watch(BOB);
    double before = entries_recalled();
    fake_rpc.is_crowded = true;
    rig_call(SERVICE_RESOLVER, HOST, "SendChat", "'text':'one'");
    rig_call(SERVICE_RESOLVER, HOST, "SendChat", "'text':'two'");
    assert_events(player, "one two");
    assert_int_equal(spectator->message_count, 0);
    fake_rpc.is_crowded = false;
    fake_rpc_run_turns();
    assert_events(spectator, "one two");
    assert_int_equal(spectator->message_count, 1);
    assert_int_equal(entries_recalled(), before);
}

static void a_crowd_at_its_limit_leaves_the_players_their_room_and_goes_after_them(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *first = rig_send(SERVICE_RESOLVER, SPECTATOR, "GetView", "");
    for (int i = 1; i < WORKER_CROWD_WAITING_MAX; i++)
        rig_send(SERVICE_RESOLVER, SPECTATOR, "ListEvents", "'after':1000");
    assert_outcome(rig_send(SERVICE_RESOLVER, SPECTATOR, "GetView", ""),
                   "resource_exhausted service.full");
    call_t *pause = rig_send(SERVICE_RESOLVER, HOST, "PauseMatch", "");
    rig_settle();
    assert_outcome(pause, "ok");
    const Hap__V1__GetViewResponse *seen =
        MESSAGE_UNPACK(&rig.arena, hap__v1__get_view_response, first->reply);
    assert_true(seen->view->paused);
}

static void histories_count_against_the_cache_and_go_before_their_copies(void **state) {
    (void)state;
    rig.settings.cache_megabytes = 1;
    stored_match_t *matches[2];
    for (size_t i = 0; i < COUNT_OF(matches); i++) {
        /* At this length the cache has room for both copies and one history, but not for two. */
        open_match_with_talk(1100);
        matches[i] = rig.match;
        rig_call(SERVICE_RESOLVER, BOB, "ListEvents", "");
        assert_non_null(cached()->history);
        assert_in_range(rig.workers[SERVICE_RESOLVER]->cached_size, 1 << 19, 1 << 20);
    }
    rig.match = matches[0];
    assert_non_null(cached()->match);
    assert_null(cached()->history);
}

static void dormant_copies_make_room_before_a_history_that_is_in_use(void **state) {
    (void)state;
    rig.settings.cache_megabytes = 2;
    for (int i = 0; i < 16; i++) open_long_match();
    stored_match_t *busy = rig.match;
    rig_pass(SECOND_MS);
    rig_call(SERVICE_RESOLVER, BOB, "ListEvents", "");
    worker_t *worker = rig.workers[SERVICE_RESOLVER];
    size_t held_count = worker->matches.count;
    open_long_match();
    open_long_match();
    assert_true(worker->matches.count < held_count + 2);
    rig.match = busy;
    assert_non_null(cached()->history);
}

static void the_history_of_a_short_log_is_kept_only_briefly(void **state) {
    (void)state;
    rig_open_round(HUNT);
    rig_call(SERVICE_RESOLVER, BOB, "ListEvents", "");
    assert_non_null(cached()->history);
    rig_pass(RECALL_BRIEF_MS);
    assert_null(cached()->history);
}

/* Takes the last record back, as a restore would, and lets play go on past where it was. */
static void go_back_and_outgrow(void) {
    rig.match->n_records--;
    rig_pass(SECOND_MS / 2);
    rig_append_chat("other");
    rig_append_chat("more");
}

static void a_cursor_that_the_log_holds_resumes_and_any_other_starts_over(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = rig_watch(BOB);
    uint32_t kept_seq = watch->seq;
    const char *kept = watch->cursor;
    rig_call(SERVICE_RESOLVER, HOST, "SendChat", "'text':'lost'");
    go_back_and_outgrow();

    call_t *resumed = watch_from(BOB, kept_seq, kept);
    call_t *outgrown = watch_from(BOB, watch->seq, watch->cursor);
    call_t *ahead = watch_from(BOB, 255, "ff-1");
    call_t *malformed = watch_from(BOB, 1, "1-");
    rig_settle();
    assert_events(resumed, "other more");
    const char *whole = trace_read(&outgrown->events);
    assert_ptr_equal(strstr(whole, "START-OVER"), whole);
    assert_int_equal(outgrown->seq, resumed->seq);
    assert_events(ahead, whole);
    assert_outcome(malformed, "invalid_argument watch.bad-cursor");
}

static void an_open_stream_starts_over_if_the_log_was_replaced_during_an_eviction(void **state) {
    (void)state;
    rig_open_round(HUNT);
    stored_match_t *match = rig.match;
    call_t *watch = rig_watch(BOB);
    rig_call(SERVICE_RESOLVER, HOST, "SendChat", "'text':'lost'");
    assert_events(watch, "lost");
    rig.settings.cache_megabytes = 0;
    rig_open_round(HUNT);
    rig.match = match;
    go_back_and_outgrow();
    rig_call(SERVICE_RESOLVER, HOST, "GetView", "");
    const char *events = trace_read(&watch->events);
    assert_ptr_equal(strstr(events, "START-OVER"), events);
    assert_non_null(strstr(events, "other more"));
}

static void a_full_store_refuses_no_command_that_it_holds(void **state) {
    (void)state;
    rig_open_round(HUNT);
    /* The store has the order, but the worker never hears so. */
    rig_send(SERVICE_RESOLVER, ANN, "SubmitOrder", "'requestId':'stored'," STAY);
    rig_flush();
    fake_store_run();
    fake_store_fail(STATUS_UNAVAILABLE);

    call_t *resend = rig_send(SERVICE_RESOLVER, ANN, "SubmitOrder", "'requestId':'stored'," STAY);
    call_t *fresh = rig_chat(SERVICE_RESOLVER, BOB, "new");
    rig_flush();
    fake_store_answer();
    fake_store_fail(STATUS_RESOURCE_EXHAUSTED);
    rig_settle();
    assert_outcome(resend, "ok");
    assert_int_equal(fresh->status, STATUS_RESOURCE_EXHAUSTED);
    assert_records("submit_order");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(those_who_ask_together_share_one_replay_and_one_look_at_the_store),
        RIG_TEST(a_small_call_replays_only_what_is_new_since_the_last),
        RIG_TEST(a_long_match_that_is_played_has_its_history_ready),
        RIG_TEST(commands_are_served_between_the_slices_of_a_backlog),
        RIG_TEST(a_long_log_is_loaded_in_slices_while_other_matches_play),
        RIG_TEST(a_paused_reader_gets_no_more_until_it_resumes_and_misses_nothing),
        RIG_TEST(a_reader_that_resumes_after_an_eviction_gets_the_rest),
        RIG_TEST(players_hear_while_the_crowd_waits_for_room),
        RIG_TEST(a_crowd_at_its_limit_leaves_the_players_their_room_and_goes_after_them),
        RIG_TEST(histories_count_against_the_cache_and_go_before_their_copies),
        RIG_TEST(dormant_copies_make_room_before_a_history_that_is_in_use),
        RIG_TEST(the_history_of_a_short_log_is_kept_only_briefly),
        RIG_TEST(a_cursor_that_the_log_holds_resumes_and_any_other_starts_over),
        RIG_TEST(an_open_stream_starts_over_if_the_log_was_replaced_during_an_eviction),
        RIG_TEST(a_full_store_refuses_no_command_that_it_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
