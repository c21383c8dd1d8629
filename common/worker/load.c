#include "common/worker/load.h"

#include "common/games/games.h"
#include "common/match/lifetime.h"
#include "common/match/undo.h"
#include "common/runtime/log.h"
#include "common/worker/cache.h"
#include "common/worker/slices.h"
#include "common/worker/watchers.h"

/* This many entries are replayed at once. More are left to the slices. */
enum { REPLAY_AT_ONCE_MAX = 256 };

/* Only damage sets a match aside. One that this release is too old for is left to a newer copy. */
static void give_up(cached_t *cached, status_t status, problem_t *problem) {
    if (status == STATUS_DATA_LOSS) {
        log_write(LOG_LEVEL_ERROR, cached->id, NULL, "damaged, and set aside: %s", problem->text);
        metric_add(cached->worker->metrics.damaged, 1);
        store_set_aside(cached->worker->service->store, cached->id, problem->text, NULL, NULL);
        /* The cause may quote a secret order, so only the operator sees it. */
        REFUSE(problem, status, KEY_LOG_DAMAGED);
    }
    cache_evict(cached);
    watchers_end(cached, status, problem);
    cached->load.done(cached, status, problem);
}

static size_t entries_left(const cached_t *cached) {
    return cached->journal.stored_count - cached->load.place.count;
}

static status_t replay_some(cached_t *cached, uint64_t until_ns, problem_t *problem) {
    load_t *load = &cached->load;
    arena_t *arena = &cached->worker->scratch;
    replay_t replay;
    replay_open_on(&replay, cached->match, load->place.count, (entries_t){0});
    status_t status = STATUS_OK;
    while (entries_left(cached) && uv_hrtime() < until_ns) {
        arena_reset(arena);
        entry_t *entry;
        status = journal_read(&cached->journal, &load->place, arena, &entry, problem);
        replay.wants_events = load->kind == LOAD_NEWS && cached->watcher_count > 0;
        if (status != STATUS_OK || !replay_take(&replay, entry)) break;
        if (load->kind != LOAD_ROLL_BACK) watchers_add_events(cached, &replay.effects);
    }
    TRY(replay_close(&replay, problem));
    return status;
}

static void replay_slice(slice_task_t *task, uint64_t until_ns) {
    cached_t *cached = CONTAINER_OF(task, cached_t, load.task);
    problem_t problem;
    status_t status = replay_some(cached, until_ns, &problem);
    if (status != STATUS_OK && cached->load.kind == LOAD_ROLL_BACK) {
        cache_evict(cached);
        cached->load.done(cached, STATUS_OK, NULL);
    } else if (status != STATUS_OK) {
        give_up(cached, status, &problem);
    } else if (entries_left(cached)) {
        slice_continue(cached->worker, task);
    } else {
        if (cached->load.kind == LOAD_WHOLE) watchers_check(cached);
        cached->load.done(cached, STATUS_OK, NULL);
    }
}

static void replay_from(cached_t *cached, journal_place_t place, load_kind_t kind) {
    load_t *load = &cached->load;
    cached->state = TRANSACTION_REPLAYING;
    load->place = place;
    load->kind = kind;
    load->task.run = replay_slice;
    if (entries_left(cached) > REPLAY_AT_ONCE_MAX)
        slice_request(cached->worker, &load->task, SLICE_COMMANDS);
    else
        replay_slice(&load->task, UINT64_MAX);
}

/* Replays the whole journal on a new match. */
static void replay_afresh(cached_t *cached, load_kind_t kind) {
    event_log_fini(&cached->news);
    match_destroy(&cached->match);
    cached->match = match_new(cached->id, all_games);
    if (cached->journal.needs_undo) undo_enable(cached->match);
    replay_from(cached, (journal_place_t){0}, kind);
}

void load_again(cached_t *cached, loaded_fn *done) {
    cached->load.done = done;
    replay_afresh(cached, LOAD_ROLL_BACK);
}

void load_roll_back(cached_t *cached, loaded_fn *done) {
    if (journal_unstored(&cached->journal).size == 0) {
        done(cached, STATUS_OK, NULL);
        return;
    }
    journal_discard(&cached->journal);
    load_again(cached, done);
}

/* Whether the log no longer begins with the records that the watchers have been told of. An evicted
 * match is always loaded whole, so there it shows only if the log has changed without growing. The
 * watchers' cursors catch the rest. */
static bool is_replaced(const cached_t *cached, const store_loaded_t *loaded) {
    store_version_t told = cached->version;
    if (!loaded->is_whole || told.count == 0) return false;
    return cached->match ||
           (loaded->version.count <= told.count && loaded->version.tag != told.tag);
}

static void add_records(cached_t *cached, const store_loaded_t *loaded) {
    problem_t problem;
    if (is_replaced(cached, loaded))
        watchers_end(cached, REFUSE(&problem, STATUS_UNAVAILABLE, KEY_WATCH_LOG_REPLACED),
                     &problem);
    if (loaded->is_whole) cache_reset(cached);
    journal_place_t place = journal_stored_end(&cached->journal);
    for (size_t i = 0; i < loaded->count; i++) {
        status_t status = journal_add_record(&cached->journal, loaded->records[i], &problem);
        if (status == STATUS_OK) continue;
        give_up(cached, status, &problem);
        return;
    }
    if (loaded->count) cached->stored_due_ms = STORE_DUE_UNCHANGED;
    cached->version = loaded->version;
    if (load_lacks_undo(cached))
        replay_afresh(cached, LOAD_WHOLE);
    else
        replay_from(cached, place, loaded->is_whole ? LOAD_WHOLE : LOAD_NEWS);
}

static void on_loaded(void *context, const store_loaded_t *loaded) {
    cached_t *cached = context;
    problem_t problem;
    if (loaded->status == STATUS_OK) {
        add_records(cached, loaded);
    } else if (loaded->status == STATUS_NOT_FOUND) {
        watchers_end(cached, REFUSE(&problem, STATUS_NOT_FOUND, KEY_WATCH_EXPIRED), &problem);
        cache_reset(cached);
        cached->load.done(cached, STATUS_OK, NULL);
    } else if (loaded->status == STATUS_DATA_LOSS) {
        problem = *loaded->problem;
        give_up(cached, loaded->status, &problem);
    } else {
        cached->load.done(cached, loaded->status, loaded->problem);
    }
}

void load_from_store(cached_t *cached, loaded_fn *done) {
    cached->state = TRANSACTION_LOADING;
    cached->load.done = done;
    metric_add(cached->worker->metrics.loads, 1);
    store_version_t known = cached->match ? cached->version : (store_version_t){0};
    store_load(cached->worker->service->store, cached->id, known, on_loaded, cached);
}
