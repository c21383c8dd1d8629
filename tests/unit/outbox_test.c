#include "services/timer/outbox.h"

#include <stdlib.h>

#include "common/base/hash_map.h"
#include "common/store/schema.h"
#include "services/timer/retention.h"
#include "tests/support/redis_fixture.h"

/* A consumer that counts, and keeps its last job open if told to. */
typedef struct {
    size_t changes, expiries;
    bool holds;
    consumer_done_fn *done;
    void *job;
} counter_t;

static void on_changed(void *context, const char *id, consumer_done_fn *done, void *job) {
    (void)id;
    counter_t *counter = context;
    counter->changes++;
    counter->done = done;
    counter->job = job;
    if (!counter->holds) done(job, STATUS_OK, 0);
}

static void on_expired(void *context, const char *id, consumer_done_fn *done, void *job) {
    (void)id;
    ((counter_t *)context)->expiries++;
    done(job, STATUS_OK, 0);
}

static consumer_t counting(redis_fixture_t *fixture, counter_t *counter) {
    return (consumer_t){on_changed, on_expired, counter, fixture->store};
}

static sweeper_t *started(sweeper_t *sweeper, size_t rank, size_t count) {
    sweeper_set_share(sweeper, rank, count);
    sweeper_set_paused(sweeper, false);
    return sweeper;
}

static bool is_empty(redis_fixture_t *fixture) {
    return redis_run(fixture, "DBSIZE")->integer == 0;
}

static void mark(redis_fixture_t *fixture, unsigned number) {
    commit_and_wait(
        fixture, (store_commit_t){.id = fixture_match_id(fixture, number), .marks_outbox = true});
}

static void takes_over_the_shards_of_a_silent_timer(void **state) {
    redis_fixture_t *fixture = *state;
    enum { MATCHES = 1500 };
    for (unsigned i = 0; i < MATCHES; i++) mark(fixture, i);
    counter_t counter = {0};
    consumer_t consumer = counting(fixture, &counter);
    sweeper_t *outbox = started(outbox_new(&fixture->loop, &consumer), 1, 3);
    RUN_UNTIL(fixture, is_empty(fixture));
    assert_int_equal(counter.changes, MATCHES);
    store_destroy(&fixture->store);
    sweeper_destroy(&outbox);
}

static int64_t score(redis_fixture_t *fixture) {
    const char *id = fixture_match_id(fixture, 0);
    const char *text = redis_run(fixture, "ZSCORE hap:{%u}:outbox %s", store_shard(id), id)->str;
    return strtoll(text, NULL, 10);
}

static void calls_again_after_a_new_mark_a_request_or_a_failure(void **state) {
    redis_fixture_t *fixture = *state;
    counter_t counter = {.holds = true};
    consumer_t consumer = counting(fixture, &counter);
    sweeper_t *outbox = started(outbox_new(&fixture->loop, &consumer), 0, 1);
    mark(fixture, 0);
    RUN_UNTIL(fixture, counter.changes == 1);
    mark(fixture, 0);
    RUN_UNTIL(fixture, (score(fixture) & SCORE_CLAIMED) != 0);
    assert_int_equal(counter.changes, 1); /* One job a match at a time. */
    counter.done(counter.job, STATUS_OK, 0);
    RUN_UNTIL(fixture, counter.changes == 2);

    int64_t again_ms = store_now_ms(fixture->store) + 500;
    counter.done(counter.job, STATUS_OK, again_ms);
    RUN_UNTIL(fixture, counter.changes == 3);
    assert_true(store_now_ms(fixture->store) >= again_ms - 10);

    counter.holds = false;
    counter.done(counter.job, STATUS_UNAVAILABLE, 0);
    RUN_UNTIL(fixture, is_empty(fixture));
    assert_int_equal(counter.changes, 4);
    store_destroy(&fixture->store);
    sweeper_destroy(&outbox);
}

/* The new mark looks like a lease by the time this timer sees it, but is not this timer's lease. */
static void keeps_a_new_mark_that_a_dead_timer_had_claimed(void **state) {
    redis_fixture_t *fixture = *state;
    counter_t counter = {.holds = true};
    consumer_t consumer = counting(fixture, &counter);
    sweeper_t *outbox = started(outbox_new(&fixture->loop, &consumer), 0, 1);
    mark(fixture, 0);
    RUN_UNTIL(fixture, counter.changes == 1);

    sweeper_set_paused(outbox, true);
    mark(fixture, 0);
    unsigned shard = store_shard(fixture_match_id(fixture, 0));
    queue_result_t stolen = claim_and_wait(fixture, (queue_claim_t){QUEUE_OUTBOX, shard, 0, 1, 1});
    assert_int_equal(stolen.count, 1);
    sweeper_set_paused(outbox, false);
    RUN_UNTIL(fixture, score(fixture) != stolen.entries->lease);

    counter.holds = false;
    counter.done(counter.job, STATUS_OK, 0);
    RUN_UNTIL(fixture, is_empty(fixture));
    assert_int_equal(counter.changes, 2);
    store_destroy(&fixture->store);
    sweeper_destroy(&outbox);
}

static void deletes_a_match_only_once_it_has_left_the_outbox(void **state) {
    redis_fixture_t *fixture = *state;
    store_commit_t end = {.record = text_bytes("end"), .is_over = true};
    for (unsigned i = 0; i < 2; i++) {
        end.id = fixture_match_id(fixture, i);
        end.marks_outbox = i == 1;
        commit_and_wait(fixture, end);
    }
    counter_t counter = {0};
    consumer_t consumer = counting(fixture, &counter);
    sweeper_t *retention = started(retention_new(&fixture->loop, &consumer, 100), 0, 1);
    RUN_UNTIL(fixture, counter.expiries == 1 && sweeper_is_idle(retention));
    assert_int_equal(load_and_wait(fixture, end.id, (store_version_t){0}).status, STATUS_OK);

    sweeper_t *outbox = started(outbox_new(&fixture->loop, &consumer), 0, 1);
    RUN_UNTIL(fixture, is_empty(fixture));
    assert_true(counter.changes == 1 && counter.expiries == 2);
    store_destroy(&fixture->store);
    sweeper_destroy(&outbox);
    sweeper_destroy(&retention);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        REDIS_TEST(takes_over_the_shards_of_a_silent_timer),
        REDIS_TEST(calls_again_after_a_new_mark_a_request_or_a_failure),
        REDIS_TEST(keeps_a_new_mark_that_a_dead_timer_had_claimed),
        REDIS_TEST(deletes_a_match_only_once_it_has_left_the_outbox),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
