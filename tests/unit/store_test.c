#include "common/base/hash_map.h"
#include "common/base/memory.h"
#include "common/store/scan.h"
#include "common/store/schema.h"
#include "tests/support/redis_fixture.h"

enum { MINUTE_MS = 60000 };

static const char ID[] = "haaaaaaaaaaaaaaa";
static const store_version_t NONE;

static store_version_t append(redis_fixture_t *fixture, store_version_t version, const char *text) {
    store_committed_t committed = commit_and_wait(
        fixture, (store_commit_t){.id = ID, .expected = version, .record = text_bytes(text)});
    assert_int_equal(committed.status, STATUS_OK);
    assert_int_equal(committed.outcome, STORE_COMMITTED);
    return committed.version;
}

static store_outcome_t outcome(redis_fixture_t *fixture, store_commit_t commit) {
    commit.id = ID;
    store_committed_t committed = commit_and_wait(fixture, commit);
    assert_int_equal(committed.status, STATUS_OK);
    return committed.outcome;
}

/* "whole:" or "rest:", then the records. */
static const char *load_text(redis_fixture_t *fixture, store_version_t known) {
    store_loaded_t loaded = load_and_wait(fixture, ID, known);
    if (loaded.status != STATUS_OK) return status_name(loaded.status);
    const char *text = loaded.is_whole ? "whole:" : "rest:";
    for (size_t i = 0; i < loaded.count; i++) {
        text = arena_printf(&fixture->arena, "%s %.*s", text, (int)loaded.records[i].size,
                            (const char *)loaded.records[i].data);
    }
    return text;
}

static const char *log_key(void) {
    static char key[STORE_KEY_SIZE];
    store_match_key(key, ID, "log");
    return key;
}

static void loads_what_is_new(void **state) {
    redis_fixture_t *fixture = *state;
    assert_string_equal(load_text(fixture, NONE), "not_found");
    store_version_t first = append(fixture, NONE, "a");
    store_version_t third = append(fixture, append(fixture, first, "b"), "c");
    assert_string_equal(load_text(fixture, NONE), "whole: a b c");
    assert_string_equal(load_text(fixture, first), "rest: b c");
    assert_string_equal(load_text(fixture, third), "rest:");
    store_version_t loaded = load_and_wait(fixture, ID, first).version;
    assert_true(loaded.count == 3 && loaded.tag == third.tag);
}

static void a_stale_writer_changes_nothing(void **state) {
    redis_fixture_t *fixture = *state;
    store_version_t first = append(fixture, NONE, "a");
    append(fixture, first, "b");
    store_commit_t stale = {
        .record = text_bytes("x"), .due_ms = 1, .marks_outbox = true, .is_over = true};
    assert_int_equal(outcome(fixture, stale), STORE_CONFLICT);
    stale.expected = first;
    assert_int_equal(outcome(fixture, stale), STORE_CONFLICT);
    assert_string_equal(load_text(fixture, NONE), "whole: a b");
    assert_int_equal(redis_run(fixture, "DBSIZE")->integer, 1);
}

/* A failover drops the last records, and others take their places. */
static void a_version_does_not_repeat_with_other_content(void **state) {
    redis_fixture_t *fixture = *state;
    store_version_t first = append(fixture, NONE, "a");
    store_version_t lost = append(fixture, append(fixture, first, "b"), "c");
    redis_run(fixture, "LTRIM %s 0 0", log_key());
    assert_string_equal(load_text(fixture, lost), "whole: a");
    append(fixture, append(fixture, first, "x"), "c");
    assert_int_equal(outcome(fixture, (store_commit_t){.expected = lost}), STORE_CONFLICT);
    assert_string_equal(load_text(fixture, lost), "whole: a x c");
}

static void finds_damage(void **state) {
    redis_fixture_t *fixture = *state;
    static const char *const damages[] = {"LSET %s 1 12345678b", "LSET %s 2 x", "LPOP %s",
                                          "SET %s text"};
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        redis_run(fixture, "FLUSHALL");
        append(fixture, append(fixture, append(fixture, NONE, "a"), "b"), "c");
        const char *key = strstr(damages[i], "%s");
        redis_run(fixture, "%.*s%s%s", (int)(key - damages[i]), damages[i], log_key(), key + 2);
        assert_string_equal(load_text(fixture, NONE), "data_loss");
    }
}

static void rewrites_under_the_version_check(void **state) {
    redis_fixture_t *fixture = *state;
    store_version_t first = append(fixture, NONE, "a");
    store_version_t third = append(fixture, append(fixture, first, "name"), "c");
    bytes_t records[] = {text_bytes("a"), text_bytes("erased")};
    assert_int_equal(rewrite_and_wait(fixture, ID, first, records, 2).outcome, STORE_CONFLICT);
    append(fixture, rewrite_and_wait(fixture, ID, third, records, 2).version, "d");
    assert_string_equal(load_text(fixture, third), "whole: a erased d");
}

static void keeps_to_the_clock_of_redis(void **state) {
    redis_fixture_t *fixture = *state;
    int64_t now_ms = store_now_ms(fixture->store);
    store_commit_t commit = {.record = text_bytes("a"), .not_after_ms = now_ms - MINUTE_MS};
    assert_int_equal(outcome(fixture, commit), STORE_LATE);
    commit.not_before_ms = commit.not_after_ms = now_ms + MINUTE_MS;
    assert_int_equal(outcome(fixture, commit), STORE_EARLY);
    assert_string_equal(load_text(fixture, NONE), "not_found");
    commit.not_before_ms = now_ms - MINUTE_MS;
    assert_int_equal(outcome(fixture, commit), STORE_COMMITTED);

    /* A host whose clock is a minute out is put right by the next reply. */
    store_observe_clock(fixture->store, CLOCK_OF_REGISTRY, store_monotonic_ms(),
                        now_ms + 10 * MINUTE_MS);
    assert_true(store_now_ms(fixture->store) > now_ms + 9 * MINUTE_MS);
    outcome(fixture, commit);
    assert_in_range(store_now_ms(fixture->store), now_ms - MINUTE_MS, now_ms + MINUTE_MS);
}

static void set_last_pulse(redis_fixture_t *fixture, int64_t time_ms) {
    redis_run(fixture,
              "EVAL return(redis.call('SETRANGE',KEYS[1],0,struct.pack('<d',ARGV[1]))) 1 "
              "hap:{%u}:pulse %lld",
              store_shard(ID), (long long)time_ms);
}

static void gives_an_outage_back_once(void **state) {
    redis_fixture_t *fixture = *state;
    int64_t began_ms = store_now_ms(fixture->store) - 2 * MINUTE_MS;
    assert_int_equal(pulse_and_wait(fixture, ID), 0);
    set_last_pulse(fixture, began_ms);
    int64_t gap_ms = pulse_and_wait(fixture, ID);

    store_commit_t order = {
        .id = ID, .record = text_bytes("a"), .not_after_ms = began_ms + 1, .seen_ms = began_ms - 1};
    store_committed_t told = commit_and_wait(fixture, order);
    assert_int_equal(told.outcome, STORE_OUTAGE);
    assert_int_equal(told.outage_from_ms, began_ms);
    assert_int_equal(told.outage_to_ms, began_ms + gap_ms);
    assert_string_equal(load_text(fixture, NONE), "not_found");

    order.seen_ms = began_ms + MINUTE_MS; /* A phase that opened in the middle of it. */
    assert_int_equal(commit_and_wait(fixture, order).outage_from_ms, order.seen_ms);
    order.seen_ms = told.outage_to_ms;
    order.not_after_ms = 0;
    assert_int_equal(outcome(fixture, order), STORE_COMMITTED);
}

static void an_outage_going_on_stops_only_what_rests_on_time(void **state) {
    redis_fixture_t *fixture = *state;
    int64_t now_ms = store_now_ms(fixture->store), began_ms = now_ms - 2 * MINUTE_MS;
    set_last_pulse(fixture, began_ms);
    store_commit_t timely = {.seen_ms = began_ms - 1, .not_after_ms = now_ms + MINUTE_MS};
    assert_int_equal(outcome(fixture, timely), STORE_COMMITTED);
    store_commit_t late = {.seen_ms = began_ms - 1, .not_after_ms = began_ms};
    assert_int_equal(outcome(fixture, late), STORE_OUTAGE);

    store_commit_t close = {.id = ID, .seen_ms = began_ms - 1, .not_before_ms = began_ms};
    store_committed_t told = commit_and_wait(fixture, close);
    assert_int_equal(told.outcome, STORE_OUTAGE);
    assert_int_equal(told.outage_from_ms, began_ms);
    assert_int_equal(told.outage_to_ms, told.now_ms);

    pulse_and_wait(fixture, ID);
    close.seen_ms = told.outage_to_ms;
    told = commit_and_wait(fixture, close);
    assert_true(told.outcome == STORE_COMMITTED || told.outage_from_ms == close.seen_ms);
}

static void tells_a_dormant_match_of_each_outage_in_order(void **state) {
    redis_fixture_t *fixture = *state;
    redis_run(fixture,
              "EVAL return(redis.call('SET',KEYS[1],struct.pack('<ddddd',0,7e4,9e4,2e4,3e4))) 1 "
              "hap:{%u}:pulse",
              store_shard(ID));
    set_last_pulse(fixture, store_now_ms(fixture->store));
    store_commit_t check = {.id = ID, .seen_ms = 1, .due_ms = STORE_DUE_UNCHANGED};
    assert_int_equal(commit_and_wait(fixture, check).outage_to_ms, 30000);
    check.seen_ms = 30000;
    assert_int_equal(commit_and_wait(fixture, check).outage_from_ms, 70000);
    check.seen_ms = 90000;
    assert_int_equal(outcome(fixture, check), STORE_COMMITTED);

    for (int i = 0; i < 40; i++) {
        set_last_pulse(fixture, 100000);
        pulse_and_wait(fixture, ID);
    }
    assert_int_equal(redis_run(fixture, "STRLEN hap:{%u}:pulse", store_shard(ID))->integer,
                     8 + 32 * 16);
}

static void reads_but_does_not_write_while_memory_is_full(void **state) {
    redis_fixture_t *fixture = *state;
    store_version_t version = append(fixture, NONE, "a");
    redis_run(fixture, "CONFIG SET maxmemory 1");
    store_committed_t refused = commit_and_wait(
        fixture, (store_commit_t){.id = ID, .expected = version, .record = text_bytes("b")});
    assert_int_equal(refused.status, STATUS_RESOURCE_EXHAUSTED);
    assert_non_null(strstr(refused.problem->text, "out of memory"));
    store_commit_t check = {.expected = version, .due_ms = STORE_DUE_UNCHANGED, .seen_ms = 1};
    assert_int_equal(outcome(fixture, check), STORE_COMMITTED);
    assert_string_equal(load_text(fixture, NONE), "whole: a");
    redis_run(fixture, "CONFIG SET maxmemory 0");
    append(fixture, version, "b");
}

static queue_result_t claim(redis_fixture_t *fixture, queue_kind_t kind) {
    return claim_and_wait(fixture, (queue_claim_t){kind, store_shard(ID), 0, MINUTE_MS, 10});
}

static void leases_a_due_match(void **state) {
    redis_fixture_t *fixture = *state;
    int64_t now_ms = store_now_ms(fixture->store);
    outcome(fixture, (store_commit_t){.due_ms = now_ms + MINUTE_MS});
    outcome(fixture, (store_commit_t){.due_ms = STORE_DUE_UNCHANGED, .marks_outbox = true});
    queue_result_t early = claim(fixture, QUEUE_DUE);
    assert_true(early.count == 0 && early.first_ms == now_ms + MINUTE_MS);

    outcome(fixture, (store_commit_t){.due_ms = 1000, .is_due_in_lobby = true});
    const queue_entry_t *entry = claim(fixture, QUEUE_DUE).entries;
    assert_string_equal(entry->id, ID);
    assert_true(entry->time_ms == 1000 && entry->is_in_lobby && !entry->was_claimed);
    assert_int_equal(claim(fixture, QUEUE_DUE).count, 0);

    queue_settle(fixture->store, entry, 2000, NULL, NULL);
    RUN_UNTIL(fixture, claim(fixture, QUEUE_DUE).count == 1);
    outcome(fixture, (store_commit_t){.due_ms = 0});
    assert_int_equal(claim(fixture, QUEUE_DUE).first_ms, 0);
}

static void keeps_a_mark_made_during_a_claim(void **state) {
    redis_fixture_t *fixture = *state;
    outcome(fixture, (store_commit_t){.marks_outbox = true});
    const queue_entry_t *entry = claim(fixture, QUEUE_OUTBOX).entries;
    outcome(fixture, (store_commit_t){.marks_outbox = true});
    queue_settle(fixture->store, entry, 0, NULL, NULL);
    queue_result_t again = claim(fixture, QUEUE_OUTBOX);
    assert_int_equal(again.count, 1);
    queue_settle(fixture->store, again.entries, 0, NULL, NULL);
    assert_int_equal(redis_run(fixture, "DBSIZE")->integer, 0);
}

static void unmarks_only_at_the_stored_version(void **state) {
    redis_fixture_t *fixture = *state;
    store_version_t first = append(fixture, NONE, "a");
    store_version_t second = append(fixture, first, "b");
    outcome(fixture, (store_commit_t){.expected = second, .marks_outbox = true});
    store_unmark(fixture->store, ID, first);
    assert_int_equal(claim(fixture, QUEUE_OUTBOX).count, 1);
    store_unmark(fixture->store, ID, second);
    assert_int_equal(claim(fixture, QUEUE_OUTBOX).first_ms, 0);
}

typedef struct {
    bool is_done;
    size_t count;
} tally_t;

static void on_item(void *context, const store_scan_item_t *item) {
    assert_string_equal(item->id, ID);
    if (item->reason) assert_string_equal(item->reason, "torn");
    ((tally_t *)context)->count++;
}

static void on_scanned(void *context, status_t status, const problem_t *problem) {
    (void)problem;
    assert_int_equal(status, STATUS_OK);
    ((tally_t *)context)->is_done = true;
}

static size_t scan(redis_fixture_t *fixture, store_scan_kind_t kind) {
    tally_t tally = {0};
    store_scan(fixture->store, kind, on_item, on_scanned, &tally);
    RUN_UNTIL(fixture, tally.is_done);
    return tally.count;
}

static void sets_aside_puts_back_and_deletes(void **state) {
    redis_fixture_t *fixture = *state;
    outcome(fixture,
            (store_commit_t){
                .record = text_bytes("a"), .due_ms = 1, .marks_outbox = true, .is_over = true});
    assert_int_equal(scan(fixture, STORE_SCAN_OVERDUE), 1);
    store_set_aside(fixture->store, ID, "torn", NULL, NULL);
    assert_int_equal(scan(fixture, STORE_SCAN_SET_ASIDE), 1);
    assert_int_equal(scan(fixture, STORE_SCAN_OVERDUE), 0);
    assert_int_equal(scan(fixture, STORE_SCAN_MATCHES), 1);
    store_put_back(fixture->store, ID, NULL, NULL);
    assert_int_equal(scan(fixture, STORE_SCAN_SET_ASIDE), 0);
    assert_int_equal(claim(fixture, QUEUE_DUE).count, 1);
    queue_delete_match(fixture->store, ID, NULL, NULL);
    assert_int_equal(redis_run(fixture, "DBSIZE")->integer, 0);
}

static void a_dormant_match_takes_under_ten_kibibytes(void **state) {
    redis_fixture_t *fixture = *state;
    store_version_t version = NONE;
    for (int i = 0; i < 140; i++) {
        version = append(fixture, version, arena_printf(&fixture->arena, "%050d", i));
    }
    assert_in_range(redis_run(fixture, "MEMORY USAGE %s SAMPLES 0", log_key())->integer, 7000,
                    10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        REDIS_TEST(loads_what_is_new),
        REDIS_TEST(a_stale_writer_changes_nothing),
        REDIS_TEST(a_version_does_not_repeat_with_other_content),
        REDIS_TEST(finds_damage),
        REDIS_TEST(rewrites_under_the_version_check),
        REDIS_TEST(keeps_to_the_clock_of_redis),
        REDIS_TEST(gives_an_outage_back_once),
        REDIS_TEST(an_outage_going_on_stops_only_what_rests_on_time),
        REDIS_TEST(tells_a_dormant_match_of_each_outage_in_order),
        REDIS_TEST(reads_but_does_not_write_while_memory_is_full),
        REDIS_TEST(leases_a_due_match),
        REDIS_TEST(keeps_a_mark_made_during_a_claim),
        REDIS_TEST(unmarks_only_at_the_stored_version),
        REDIS_TEST(sets_aside_puts_back_and_deletes),
        REDIS_TEST(a_dormant_match_takes_under_ten_kibibytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
