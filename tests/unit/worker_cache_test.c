/* What a worker keeps in memory, and what it lets go. */
#include "common/worker/cache.h"
#include "common/worker/watchers.h"
#include "tests/unit/worker/rig.h"

static const cached_t *cached_at(service_kind_t kind) {
    return cache_find(rig.workers[kind], rig.match->id);
}

static void read_view(stored_match_t *match) {
    stored_match_t *present = rig.match;
    rig.match = match;
    rig_call(SERVICE_RESOLVER, HOST, "GetView", "");
    rig.match = present;
}

/* Opens the match under test with no room in the cache, and returns another. Using either of the
 * two then evicts the other, if it can be evicted. */
static stored_match_t *open_with_a_rival(void) {
    rig.settings.cache_megabytes = 0;
    rig_open_round(HUNT);
    stored_match_t *rival = rig.match;
    rig_open_round(HUNT);
    return rival;
}

static void a_full_cache_evicts_the_match_that_was_used_longest_ago(void **state) {
    (void)state;
    rig.settings.cache_megabytes = 1;
    rig_create(HUNT);
    stored_match_t *busy = rig.match;
    read_view(busy);
    rig_create(HUNT);
    stored_match_t *idle = rig.match;
    read_view(idle);
    worker_t *worker = rig.workers[SERVICE_RESOLVER];
    while (cache_find(worker, idle->id)) {
        assert_true(rig.created_count < 1000);
        read_view(busy);
        rig_create(HUNT);
        read_view(rig.match);
        assert_non_null(cache_find(worker, busy->id));
    }
    assert_in_range(worker->cached_size, 1000 * 1000, 1 << 20);
    rig_clear_traces();
    read_view(idle);
    assert_store_calls("load check");
}

static void an_evicted_match_still_knows_a_resend(void **state) {
    (void)state;
    stored_match_t *rival = open_with_a_rival();
    rig_call(SERVICE_RESOLVER, ANN, "SendChat", "'requestId':'a','text':'once'");
    read_view(rival);
    assert_null(cached_at(SERVICE_RESOLVER));
    rig_call(SERVICE_RESOLVER, ANN, "SendChat", "'requestId':'a','text':'once'");
    assert_records("send_chat");
}

static void a_match_is_not_evicted_during_its_transaction(void **state) {
    (void)state;
    stored_match_t *rival = open_with_a_rival();
    call_t *close = rig_send(SERVICE_RESOLVER, HOST, "ClosePhase", "'phase':'round','round':1");
    rig_flush();
    assert_rpc_calls("scoring.ScoreRound");
    rig.match = rival;
    call_t *read = rig_send(SERVICE_RESOLVER, HOST, "GetView", "");
    rig_flush();
    fake_store_answer();
    fake_store_answer();
    assert_outcome(read, "ok");

    rig_settle();
    assert_outcome(close, "ok");
    assert_store_calls("load check commit");
}

static void watchers_outlive_an_eviction_and_hear_nothing_twice(void **state) {
    (void)state;
    stored_match_t *rival = open_with_a_rival();
    call_t *watch = rig_watch(BOB);
    read_view(rival);
    assert_null(cached_at(SERVICE_RESOLVER)->match);
    rig_append_chat("theirs");
    rig_call(SERVICE_RESOLVER, ANN, "SendChat", "'text':'ours'");
    assert_events(watch, "theirs ours");

    read_view(rival);
    rig_call(SERVICE_RESOLVER, ANN, "SendChat", "'text':'again'");
    assert_events(watch, "again");
    read_view(rival);
    fake_rpc_cancel(watch);
    assert_null(cached_at(SERVICE_RESOLVER));
}

static void a_match_is_not_evicted_while_its_events_are_gathered(void **state) {
    (void)state;
    stored_match_t *rival = open_with_a_rival();
    call_t *watch = rig_watch(BOB);
    rig_call(SERVICE_RESOLVER, ANN, "SubmitOrder", STAY);
    read_view(rival);
    rig_pass(NEWS_GATHER_MS);
    assert_events(watch, "submitted");
}

static void streams_end_when_an_evicted_matchs_log_is_replaced(void **state) {
    (void)state;
    stored_match_t *rival = open_with_a_rival();
    call_t *watch = rig_watch(BOB);
    rig_call(SERVICE_RESOLVER, ANN, "SendChat", "'text':'lost in a failover'");
    read_view(rival);
    rig.match->n_records--;
    rig_call(SERVICE_RESOLVER, ANN, "SendChat", "'text':'takes its number'");
    assert_outcome(watch, "unavailable watch.log-replaced");
}

static void news_of_an_unwatched_match_is_loaded_only_when_it_is_next_used(void **state) {
    (void)state;
    rig_open_round(HUNT);
    rig_append_chat("theirs");
    worker_announce(rig.workers[SERVICE_LOBBY], rig.match->id);
    rig_settle();
    assert_store_calls("");
    read_view(rig.match);
    assert_store_calls("load check");
    assert_int_equal(fake_store.loaded_count, 1);
}

static void a_service_lets_a_match_go_once_its_part_is_over(void **state) {
    (void)state;
    rig_open_round("'houseRules':{'rounds':1}," HUNT);
    assert_null(cached_at(SERVICE_LOBBY));
    assert_non_null(cached_at(SERVICE_RESOLVER));
    rig_call(SERVICE_RESOLVER, HOST, "ClosePhase", "'phase':'round','round':1");
    assert_null(cached_at(SERVICE_RESOLVER));
    assert_int_equal(rig.workers[SERVICE_RESOLVER]->cached_size, 0);
}

static void asking_for_a_match_that_does_not_exist_leaves_nothing_behind(void **state) {
    (void)state;
    rig.match = fake_store_match("haaaaaaaaaaaaaaa");
    call_t *read = rig_send(SERVICE_RESOLVER, HOST, "GetView", "");
    rig_settle();
    assert_int_equal(read->status, STATUS_NOT_FOUND);
    assert_null(cached_at(SERVICE_RESOLVER));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_full_cache_evicts_the_match_that_was_used_longest_ago),
        RIG_TEST(an_evicted_match_still_knows_a_resend),
        RIG_TEST(a_match_is_not_evicted_during_its_transaction),
        RIG_TEST(watchers_outlive_an_eviction_and_hear_nothing_twice),
        RIG_TEST(a_match_is_not_evicted_while_its_events_are_gathered),
        RIG_TEST(streams_end_when_an_evicted_matchs_log_is_replaced),
        RIG_TEST(news_of_an_unwatched_match_is_loaded_only_when_it_is_next_used),
        RIG_TEST(a_service_lets_a_match_go_once_its_part_is_over),
        RIG_TEST(asking_for_a_match_that_does_not_exist_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
