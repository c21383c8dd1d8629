/* The calls that are about many shards at once: probes, peeks and pulses. */
#include "common/store/pulse.h"
#include "common/store/schema.h"
#include "common/store/versions.h"
#include "tests/support/redis_fixture.h"

enum { MATCH_COUNT = 100, HOUR_MS = 3600 * 1000 };

/* Answers come in order, so every earlier call has had its own. */
static void settle(redis_fixture_t *fixture) {
    for (int i = 0; i < 4; i++) redis_run(fixture, "PING");
}

static void set_last_pulse(redis_fixture_t *fixture, unsigned shard, int64_t time_ms) {
    redis_run(fixture,
              "EVAL return(redis.call('SETRANGE',KEYS[1],0,struct.pack('<d',ARGV[1]))) 1 "
              "hap:{%u}:pulse %lld",
              shard, (long long)time_ms);
}

typedef struct {
    version_check_t checks[MATCH_COUNT];
    store_outcome_t outcomes[MATCH_COUNT];
} probed_t;

static void on_differs(void *context, const version_check_t *check, store_outcome_t outcome) {
    probed_t *probed = context;
    for (size_t i = 0; i < MATCH_COUNT; i++)
        if (strcmp(probed->checks[i].id, check->id) == 0) probed->outcomes[i] = outcome;
}

static void a_probe_of_many_matches_says_what_a_commit_of_each_would(void **state) {
    redis_fixture_t *fixture = *state;
    probed_t probed = {0};
    version_check_t *checks = probed.checks;
    for (unsigned i = 0; i < MATCH_COUNT; i++) {
        memcpy(checks[i].id, fixture_match_id(fixture, i), MATCH_ID_SIZE);
        store_commit_t first = {.id = checks[i].id, .record = text_bytes(checks[i].id)};
        first.shift_ms = i % 7 == 0 ? -HOUR_MS : 0;
        checks[i].tag = commit_and_wait(fixture, first).version.tag + (i % 5 == 1);
        checks[i].shift_ms = i % 2 ? first.shift_ms : 0;
        checks[i].seen_ms = i % 3 ? store_now_ms(fixture->store) - HOUR_MS / 2 : 0;
    }
    for (unsigned i = 0; i < MATCH_COUNT; i += 10) {
        set_last_pulse(fixture, store_shard(checks[i].id), store_now_ms(fixture->store) - HOUR_MS);
        pulse_and_wait(fixture, checks[i].id);
    }
    redis_run(fixture, "DEL hap:{%u}:log:%s", store_shard(checks[2].id), checks[2].id);
    redis_run(fixture, "SET hap:{%u}:log:%s text", store_shard(checks[3].id), checks[3].id);
    versions_check(fixture->store, checks, MATCH_COUNT, on_differs, &probed);
    settle(fixture);

    unsigned met = 0;
    for (unsigned i = 0; i < MATCH_COUNT; i++) {
        store_commit_t check = {.id = checks[i].id,
                                .expected.tag = checks[i].tag,
                                .expected_shift_ms = checks[i].shift_ms,
                                .shift_ms = checks[i].shift_ms,
                                .seen_ms = checks[i].seen_ms,
                                .due_ms = STORE_DUE_UNCHANGED};
        store_committed_t checked = commit_and_wait(fixture, check);
        /* A key of the wrong type fails a commit, and makes a prober read the log again. */
        assert_int_equal(checked.status, i == 3 ? STATUS_UNAVAILABLE : STATUS_OK);
        assert_int_equal(probed.outcomes[i], i == 3 ? STORE_CONFLICT : checked.outcome);
        met |= 1U << probed.outcomes[i];
    }
    assert_int_equal(met, 1U << STORE_COMMITTED | 1U << STORE_CONFLICT | 1U << STORE_OUTAGE |
                              1U << STORE_SHIFTED);

    set_last_pulse(fixture, store_shard(checks[4].id), store_now_ms(fixture->store) + HOUR_MS);
    versions_check(fixture->store, &checks[4], 1, on_differs, &probed);
    settle(fixture);
    assert_int_equal(probed.outcomes[4], STORE_MISTIMED);
}

static void on_peeked(void *times_ms, unsigned shard, int64_t first_ms) {
    ((int64_t *)times_ms)[shard] = first_ms;
}

static void a_peek_gives_each_shards_first_time(void **state) {
    redis_fixture_t *fixture = *state;
    int64_t times_ms[STORE_SHARDS];
    memset(times_ms, -1, sizeof times_ms);
    redis_run(fixture, "ZADD hap:{63}:due 8000000000003 a 9000000000000 b");
    redis_run(fixture, "ZADD hap:{1}:due 400 c");
    redis_run(fixture, "SET hap:{2}:due text");
    queue_peek(fixture->store, QUEUE_DUE, ALL_SHARDS & ~shard_bit(1), on_peeked, times_ms);
    settle(fixture);
    for (unsigned shard = 0; shard < STORE_SHARDS; shard++)
        assert_int_equal(times_ms[shard], shard == 63 ? 2000000000000 : shard == 1 ? -1 : 0);
    queue_peek(fixture->store, QUEUE_OUTBOX, ALL_SHARDS, on_peeked, times_ms);
    settle(fixture);
    for (unsigned shard = 0; shard < STORE_SHARDS; shard++) assert_int_equal(times_ms[shard], 0);
}

typedef struct {
    size_t count;
    size_t long_outage_count;
} pulsed_t;

static void on_pulsed(void *context, const pulse_result_t *result) {
    pulsed_t *pulsed = context;
    assert_int_equal(result->status, STATUS_OK);
    pulsed->count++;
    pulsed->long_outage_count += result->outage_ms > HOUR_MS / 2;
}

static size_t pulse_all(redis_fixture_t *fixture) {
    pulsed_t pulsed = {0};
    pulse_send_all(fixture->store, on_pulsed, &pulsed);
    RUN_UNTIL(fixture, pulsed.count == STORE_SHARDS);
    return pulsed.long_outage_count;
}

static void a_pulse_of_all_shards_records_one_shards_outage_and_keeps_it(void **state) {
    redis_fixture_t *fixture = *state;
    settle(fixture);
    assert_int_equal(pulse_all(fixture), 0);
    int64_t lost_ms = store_now_ms(fixture->store) - HOUR_MS;
    set_last_pulse(fixture, 40, lost_ms);
    assert_int_equal(pulse_all(fixture), 1);
    int64_t before_ms = store_now_ms(fixture->store);
    set_last_pulse(fixture, 40, before_ms - 1000);
    assert_int_equal(pulse_all(fixture), 0);
    const redisReply *pulse = redis_run(fixture, "GET hap:{40}:pulse");
    double beat_ms, outage_from_ms;
    memcpy(&beat_ms, pulse->str, sizeof beat_ms);
    memcpy(&outage_from_ms, pulse->str + pulse->len - 2 * sizeof(double), sizeof(double));
    assert_true(beat_ms >= (double)before_ms);
    assert_int_equal((int64_t)outage_from_ms, lost_ms);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        REDIS_TEST(a_probe_of_many_matches_says_what_a_commit_of_each_would),
        REDIS_TEST(a_peek_gives_each_shards_first_time),
        REDIS_TEST(a_pulse_of_all_shards_records_one_shards_outage_and_keeps_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
