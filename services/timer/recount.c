#include "services/timer/recount.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/games/games.h"
#include "common/match/lifetime.h"
#include "common/record/journal.h"
#include "common/record/users.h"
#include "common/runtime/log.h"
#include "common/store/census.h"
#include "common/store/registry.h"
#include "common/store/scan.h"
#include "common/store/script.h"
#include "common/worker/search_terms.h"
#include "common/worker/worker.h"

enum {
    TICK_MS = 1000,
    TRIES_MAX = 10,
    REST_FACTOR = 4,     /* It rests this many times as long as its last pass took. */
    SLICE_ENTRIES = 100, /* So many are replayed before deadlines have the loop again. */
};

struct recount {
    service_t *service;
    alarm_t *tick;
    alarm_t *slice;
    bool is_wanted;
    bool is_running;
    int64_t began_ms;
    int64_t rests_until_ms;

    /* The pass under way, which takes one match at a time. */
    buffer_t ids; /* MATCH_ID_SIZE bytes each. Those left to check, with the next one last. */
    size_t scan_count;
    size_t replayed_count;
    char id[MATCH_ID_SIZE];
    unsigned try_count;
    int64_t shift_ms; /* As the store last gave it. The recount leaves it as it is. */
    bool is_uncounted;
    int64_t indexed_revision;
    int64_t fresh_until_ms;
    store_version_t version;
    store_stage_t stage;
    entries_t entries;
    arena_t arena;
    match_t *match; /* NULL unless a replay is open. */
    replay_t replay;
};

static void end_pass(recount_t *recount, bool is_complete) {
    int64_t now_ms = loop_now_ms(recount->service->loop);
    if (is_complete)
        log_debug("the census and the search index are checked; %zu matches were replayed",
                  recount->replayed_count);
    buffer_fini(&recount->ids);
    recount->is_running = false;
    recount->is_wanted |= !is_complete;
    recount->rests_until_ms = now_ms + REST_FACTOR * (now_ms - recount->began_ms);
}

static void check(recount_t *recount);

/* Goes on after a step that ended in this status. A match that is damaged or gone is left out. */
static void check_next(recount_t *recount, status_t status) {
    bool goes_on = status == STATUS_OK || status == STATUS_NOT_FOUND || status == STATUS_DATA_LOSS;
    if (!goes_on || recount->service->is_draining || recount->ids.size == 0) {
        end_pass(recount, goes_on && recount->ids.size == 0);
        return;
    }
    do {
        recount->ids.size -= MATCH_ID_SIZE;
        memcpy(recount->id, recount->ids.data + recount->ids.size, MATCH_ID_SIZE);
    } while (recount->ids.size && strcmp(recount->id, (char *)recount->ids.data +
                                                          recount->ids.size - MATCH_ID_SIZE) == 0);
    recount->try_count = 0;
    recount->shift_ms = 0;
    check(recount);
}

/* If the log has changed meanwhile, whoever changed it need not have counted the match, so it is
 * checked again. A match that keeps changing is left to its next phase, or to the next pass. */
static void on_counted(void *context, const store_committed_t *committed) {
    recount_t *recount = context;
    if (committed->outcome == STORE_SHIFTED) recount->shift_ms = committed->shift_ms;
    bool is_outdated = committed->outcome == STORE_CONFLICT || committed->outcome == STORE_SHIFTED;
    if (is_outdated && ++recount->try_count < TRIES_MAX)
        check(recount);
    else
        check_next(recount, committed->status);
}

/* The commit comes second, as it also shows whether the log has changed or gone meanwhile. */
static void on_indexed(void *context, const redis_result_t *result) {
    recount_t *recount = context;
    if (!script_said(result, "done") || recount->service->is_draining) {
        end_pass(recount, false);
        return;
    }
    store_commit_t commit = {.id = recount->id,
                             .expected = recount->version,
                             .expected_shift_ms = recount->shift_ms,
                             .shift_ms = recount->shift_ms,
                             .due_ms = STORE_DUE_UNCHANGED,
                             .stage = recount->stage};
    store_commit(recount->service->store, &commit, on_counted, recount);
}

static void close_replay(recount_t *recount) {
    problem_t problem;
    if (recount->match) replay_close(&recount->replay, &problem);
    match_destroy(&recount->match);
    arena_fini(&recount->arena);
}

static void replay_slice(void *context) {
    recount_t *recount = context;
    unsigned count = 0;
    while (count < SLICE_ENTRIES && replay_next(&recount->replay)) count++;
    if (count == SLICE_ENTRIES) {
        alarm_set(recount->slice, 1);
        return;
    }
    if (recount->replay.status == STATUS_OK && match_exists(recount->match)) {
        search_entry_t entry = search_entry_of(recount->match, &recount->arena);
        entry.version = recount->version;
        entry.revision = log_users(recount->entries, &recount->arena).revision;
        entry.replaces = recount->indexed_revision;
        entry.fresh_until_ms = recount->fresh_until_ms;
        recount->stage = worker_stage_of(recount->match);
        search_index_put(recount->service->store, &entry, on_indexed, recount);
    } else {
        check_next(recount, STATUS_OK);
    }
    recount->replayed_count++;
    close_replay(recount);
}

static void on_loaded(void *context, const store_loaded_t *loaded) {
    recount_t *recount = context;
    journal_t journal = {0};
    problem_t problem;
    bool is_readable = loaded->status == STATUS_OK &&
                       journal_add_stored(&journal, loaded->records, loaded->count, &recount->arena,
                                          &recount->entries, &problem) == STATUS_OK;
    journal_fini(&journal);
    if (!is_readable) {
        close_replay(recount);
        check_next(recount, loaded->status);
        return;
    }
    recount->version = loaded->version;
    recount->match = match_new(recount->id, all_games);
    replay_open_on(&recount->replay, recount->match, 0, recount->entries);
    alarm_set(recount->slice, 0);
}

static void on_index_checked(void *context, status_t status, bool is_outdated, int64_t revision) {
    recount_t *recount = context;
    store_t *store = recount->service->store;
    recount->indexed_revision = revision;
    recount->fresh_until_ms = store_now_ms(store) + DERIVED_FRESH_MS;
    bool needs_replay = status == STATUS_OK && (is_outdated || recount->is_uncounted);
    if (needs_replay && !recount->service->is_draining)
        store_load(store, recount->id, (store_version_t){0}, on_loaded, recount);
    else
        check_next(recount, status);
}

static void on_census_checked(void *context, const redis_result_t *result) {
    recount_t *recount = context;
    recount->is_uncounted = result->reply && result->reply->integer;
    if (result->status == STATUS_OK)
        search_index_check(recount->service->store, recount->id, on_index_checked, recount);
    else
        check_next(recount, result->status);
}

static void check(recount_t *recount) {
    census_check(recount->service->store, recount->id, on_census_checked, recount);
}

static void add_id(void *context, const store_scan_item_t *item) {
    recount_t *recount = context;
    buffer_append(&recount->ids, item->id, MATCH_ID_SIZE);
}

static int compare_ids(const void *one, const void *other) {
    return strcmp(one, other);
}

static void scan_next(void *context, status_t status, const problem_t *problem) {
    static const store_scan_kind_t SCANS[] = {STORE_SCAN_COUNTED, STORE_SCAN_INDEXED,
                                              STORE_SCAN_MATCHES};
    (void)problem;
    recount_t *recount = context;
    if (status == STATUS_OK && recount->scan_count < COUNT_OF(SCANS)) {
        store_scan(recount->service->store, SCANS[recount->scan_count++], add_id, scan_next,
                   recount);
        return;
    }
    /* Most matches were found by every scan. Sorting lets check_next() skip the repeats. */
    if (recount->ids.size)
        qsort(recount->ids.data, recount->ids.size / MATCH_ID_SIZE, MATCH_ID_SIZE, compare_ids);
    if (status == STATUS_OK)
        check_next(recount, status);
    else
        end_pass(recount, false);
}

static bool is_any_primary_down(const redis_t *redis) {
    redis_primary_t primaries[REDIS_NODES_MAX];
    size_t count = redis_primaries(redis, primaries);
    for (size_t i = 0; i < count; i++)
        if (!primaries[i].is_up && primaries[i].reason) return true;
    return false;
}

static void on_tick(void *context) {
    recount_t *recount = context;
    const service_t *service = recount->service;
    if (service->is_draining) return;
    alarm_set(recount->tick, loop_until_tick_ms(service->loop, TICK_MS));
    int64_t now_ms = loop_now_ms(service->loop);
    const redis_t *redis = store_redis(service->store);
    bool is_connected = redis_is_ready(redis) && !is_any_primary_down(redis);
    bool has_old_copies = registry_oldest_format(service->registry) < CENSUS_SINCE_FORMAT;
    recount->is_wanted |= !is_connected || has_old_copies;
    if (!recount->is_wanted || !is_connected || recount->is_running ||
        now_ms < recount->rests_until_ms)
        return;
    /* An old copy may write behind this pass, so one more must begin after the last has gone. */
    recount->is_wanted = has_old_copies;
    recount->is_running = true;
    recount->began_ms = now_ms;
    recount->replayed_count = 0;
    recount->scan_count = 0;
    scan_next(recount, STATUS_OK, NULL);
}

recount_t *recount_new(service_t *service) {
    recount_t *recount = memory_new(sizeof *recount);
    recount->service = service;
    recount->tick = alarm_new(service->loop, on_tick, recount);
    recount->slice = alarm_new(service->loop, replay_slice, recount);
    recount->is_wanted = true;
    alarm_set(recount->tick, TICK_MS);
    return recount;
}

void recount_destroy(recount_t **recount) {
    if (!*recount) return;
    close_replay(*recount);
    buffer_fini(&(*recount)->ids);
    alarm_destroy(&(*recount)->tick);
    alarm_destroy(&(*recount)->slice);
    free(*recount);
    *recount = NULL;
}
