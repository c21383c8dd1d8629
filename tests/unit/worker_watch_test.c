/* Watch streams, and the version probes that keep them up to date. */
#include "common/worker/feed.h"
#include "common/worker/probe.h"
#include "common/worker/watchers.h"
#include "tests/unit/worker/rig.h"

static void pass_a_round_of_probes(void) {
    for (int second = 0; second < PROBE_EVERY_MS / SECOND_MS; second++) {
        rig_pass(SECOND_MS);
        rig_settle();
    }
}

static void a_new_stream_waits_for_the_store_and_starts_after_the_event_named(void **state) {
    (void)state;
    rig_open_round(HUNT);
    uint32_t seq = rig_watch(BOB)->seq;
    rig_append_chat("missed");
    call_t *watch =
        rig_send(SERVICE_RESOLVER, BOB, "Watch", arena_printf(&rig.arena, "'after':%u", seq));
    rig_chat(SERVICE_RESOLVER, ANN, "new");
    rig_flush();
    assert_int_equal(watch->message_count, 0);
    rig_settle();
    assert_events(watch, "missed new");
    assert_int_equal(watch->view->seq, seq + 2);
}

static void a_long_past_comes_in_pages_and_the_view_last(void **state) {
    (void)state;
    rig_open_round(HUNT);
    char text[400] = "";
    memset(text, 'a', sizeof text - 1);
    for (size_t i = 0; i < FEED_PAGE_SIZE / sizeof text; i++) rig_append_chat(text);
    call_t *watch = rig_send(SERVICE_RESOLVER, HOST, "Watch", "");
    rig_settle();
    assert_true(watch->message_count > 1);
    assert_int_equal(watch->seq, rig_view()->seq);
    assert_int_equal(watch->view->seq, watch->seq);
}

static void a_stream_may_ask_for_the_settings_only_once(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *once = rig_send(SERVICE_RESOLVER, ANN, "Watch", "'settingsOnce':true");
    call_t *always = rig_watch(BOB);
    assert_non_null(once->view->settings);
    rig_call(SERVICE_RESOLVER, HOST, "PauseMatch", "");
    assert_null(once->view->settings);
    assert_non_null(always->view->settings);
}

static void spectators_leave_room_for_the_players(void **state) {
    (void)state;
    rig_create(GYUL);
    for (int i = 0; i < WORKER_WATCHERS_MAX / 2; i++) rig_watch(SPECTATOR);
    call_t *spectator = rig_send(SERVICE_SCORING, SPECTATOR, "Watch", "");
    call_t *player = rig_send(SERVICE_SCORING, ANN, "Watch", "");
    rig_settle();
    assert_outcome(spectator, "resource_exhausted watch.full");
    assert_non_null(player->view);
}

static void each_watcher_hears_only_what_is_theirs(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *bob = rig_watch(BOB);
    call_t *spectator = rig_watch(SPECTATOR);
    rig_call(SERVICE_RESOLVER, ANN, "SendChat", "'text':'secret','to':'bob'");
    assert_events(bob, "secret");
    assert_string_equal(bob->view->you->name, "bob");
    assert_int_equal(spectator->message_count, 0);
}

static void a_quiet_event_goes_at_once_and_those_just_after_it_go_together(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = rig_watch(HOST);
    rig_pass(NEWS_GATHER_MS);
    rig_call(SERVICE_RESOLVER, ANN, "SubmitOrder", STAY ",'wait':true");
    assert_events(watch, "submitted");
    rig_call(SERVICE_RESOLVER, ANN, "WithdrawOrder", "'round':1");
    rig_pass(NEWS_GATHER_MS - 1);
    rig_call(SERVICE_RESOLVER, BOB, "SubmitOrder", STAY ",'wait':true");
    assert_int_equal(watch->message_count, 1);
    rig_pass(1);
    assert_events(watch, "withdrawn submitted");
    assert_int_equal(watch->message_count, 2);
}

static void gathered_events_never_bring_a_view_that_is_not_stored(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = rig_watch(HOST);
    rig_call(SERVICE_RESOLVER, ANN, "SubmitOrder", STAY);
    rig_send(SERVICE_RESOLVER, HOST, "PauseMatch", "");
    rig_flush();
    rig_pass(NEWS_GATHER_MS);
    assert_int_equal(watch->message_count, 0);
    fake_store_fail(STATUS_UNAVAILABLE);
    assert_events(watch, "submitted");
    assert_false(watch->view->paused);
}

static void loaded_events_survive_a_later_conflict(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = rig_watch(BOB);
    rig_append_chat("one");
    rig_chat(SERVICE_RESOLVER, ANN, "three");
    rig_flush();
    fake_store_answer();
    fake_store_answer();
    rig_append_chat("two");
    rig_settle();
    assert_store_calls("conflict load conflict load commit");
    assert_events(watch, "one two three");
}

static void the_lobby_tells_the_service_that_has_the_watchers(void **state) {
    (void)state;
    rig_create(HUNT);
    call_t *watch = rig_watch(BOB);
    rig_call(SERVICE_LOBBY, ANN, "SendChat", "'text':'hello'");
    assert_rpc_calls("resolver.Advance");
    assert_store_calls("commit load");
    assert_events(watch, "hello");
}

static void news_that_comes_during_a_load_brings_another(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = rig_watch(BOB);
    worker_announce(rig.workers[SERVICE_LOBBY], rig.match->id);
    fake_rpc_deliver(fake_rpc_oldest());
    fake_rpc_return(fake_rpc_oldest());
    rig_flush();
    fake_store_run();
    rig_append_chat("meanwhile");
    worker_announce(rig.workers[SERVICE_LOBBY], rig.match->id);
    fake_rpc_deliver(fake_rpc_oldest());
    rig_settle();
    assert_store_calls("load load");
    assert_events(watch, "meanwhile");
}

static void news_that_overtakes_a_new_streams_check_reaches_it(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = rig_send(SERVICE_RESOLVER, BOB, "Watch", "");
    rig_flush();
    fake_store_run();
    rig_append_chat("meanwhile");
    worker_announce(rig.workers[SERVICE_LOBBY], rig.match->id);
    fake_rpc_deliver(fake_rpc_oldest());
    rig_settle();
    assert_non_null(strstr(trace_read(&watch->events), "meanwhile"));
}

static void probes_find_a_commit_that_nobody_announced(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = rig_watch(BOB);
    pass_a_round_of_probes();
    assert_null(strstr(trace_read(&fake_store.trace), "load"));
    rig_append_chat("unannounced");
    pass_a_round_of_probes();
    assert_events(watch, "unannounced");
}

static void every_watched_match_has_its_turn_to_be_probed(void **state) {
    (void)state;
    call_t *watches[6];
    for (size_t i = 0; i < COUNT_OF(watches); i++) {
        rig_create(GYUL);
        watches[i] = rig_watch(BOB);
        rig_append_chat("unannounced");
    }
    pass_a_round_of_probes();
    for (size_t i = 0; i < COUNT_OF(watches); i++) assert_events(watches[i], "unannounced");
}

static void a_match_is_not_probed_during_its_transaction(void **state) {
    (void)state;
    rig_open_round(HUNT);
    rig_watch(BOB);
    rig_chat(SERVICE_RESOLVER, ANN, "hello");
    rig_flush();
    pass_a_round_of_probes();
    assert_null(strstr(trace_read(&fake_store.trace), "conflict"));
}

static void a_commit_puts_the_probe_off_but_never_past_its_time(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = rig_watch(BOB);
    for (int i = 0; i < 3; i++) {
        rig_pass(PROBE_EVERY_MS / 2 + 300);
        rig_call(SERVICE_RESOLVER, HOST, "ExtendPhase", "'seconds':7");
    }
    assert_store_calls("commit commit commit");
    rig_append_chat("unannounced");
    uint32_t seq = watch->seq;
    for (int passed_ms = 0; passed_ms < PROBE_EVERY_MS; passed_ms += 100) rig_pass(100);
    rig_settle();
    assert_store_calls("conflict load");
    assert_int_equal(watch->seq, seq + 1);
}

static void a_probe_that_fails_changes_nothing(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = rig_watch(BOB);
    rig_pass(PROBE_EVERY_MS);
    fake_store_fail(STATUS_UNAVAILABLE);
    rig_settle();
    assert_store_calls("failed");
    assert_outcome(watch, "waiting");
}

static void probes_end_with_the_last_stream(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = rig_watch(BOB);
    rig_append_chat("unannounced");
    rig_pass(PROBE_EVERY_MS);
    fake_rpc_cancel(watch);
    pass_a_round_of_probes();
    assert_store_calls("conflict");
}

static void a_replaced_players_stream_ends_before_it_shows_anything_more(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = rig_watch(BOB);
    rig_call(SERVICE_RESOLVER, HOST, "ReplacePlayer", "'player':'bob','name':'cy'");
    assert_outcome(watch, "unauthenticated token.revoked");
    assert_int_equal(watch->message_count, 0);
    call_t *again = rig_send(SERVICE_RESOLVER, BOB, "Watch", "");
    rig_settle();
    assert_outcome(again, "unauthenticated token.revoked");
}

static void streams_end_with_the_match_unless_they_ask_to_stay(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *staying = rig_send(SERVICE_RESOLVER, ANN, "Watch", "'stayOpen':true");
    call_t *leaving = rig_watch(BOB);
    rig_call(SERVICE_RESOLVER, HOST, "AbortMatch", "");
    assert_outcome(leaving, "ok");
    assert_string_equal(leaving->view->phase, "aborted");
    assert_outcome(staying, "waiting");
}

static void streams_end_when_the_match_has_expired(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = rig_watch(BOB);
    rig.match->n_records = 0;
    pass_a_round_of_probes();
    assert_outcome(watch, "not_found watch.expired");
}

static void streams_end_when_the_log_is_replaced(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = rig_watch(BOB);
    rig_call(SERVICE_RESOLVER, ANN, "SendChat", "'text':'lost in a failover'");
    rig.match->n_records--;
    rig_append_chat("one");
    rig_append_chat("two");
    pass_a_round_of_probes();
    assert_outcome(watch, "unavailable watch.log-replaced");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_new_stream_waits_for_the_store_and_starts_after_the_event_named),
        RIG_TEST(a_long_past_comes_in_pages_and_the_view_last),
        RIG_TEST(a_stream_may_ask_for_the_settings_only_once),
        RIG_TEST(spectators_leave_room_for_the_players),
        RIG_TEST(each_watcher_hears_only_what_is_theirs),
        RIG_TEST(a_quiet_event_goes_at_once_and_those_just_after_it_go_together),
        RIG_TEST(gathered_events_never_bring_a_view_that_is_not_stored),
        RIG_TEST(loaded_events_survive_a_later_conflict),
        RIG_TEST(the_lobby_tells_the_service_that_has_the_watchers),
        RIG_TEST(news_that_comes_during_a_load_brings_another),
        RIG_TEST(news_that_overtakes_a_new_streams_check_reaches_it),
        RIG_TEST(probes_find_a_commit_that_nobody_announced),
        RIG_TEST(every_watched_match_has_its_turn_to_be_probed),
        RIG_TEST(a_match_is_not_probed_during_its_transaction),
        RIG_TEST(a_commit_puts_the_probe_off_but_never_past_its_time),
        RIG_TEST(a_probe_that_fails_changes_nothing),
        RIG_TEST(probes_end_with_the_last_stream),
        RIG_TEST(a_replaced_players_stream_ends_before_it_shows_anything_more),
        RIG_TEST(streams_end_with_the_match_unless_they_ask_to_stay),
        RIG_TEST(streams_end_when_the_match_has_expired),
        RIG_TEST(streams_end_when_the_log_is_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
