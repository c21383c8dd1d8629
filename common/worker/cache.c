#include "common/worker/cache.h"

#include <assert.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/games/games.h"
#include "common/match/lifetime.h"
#include "common/runtime/heap.h"

enum { BYTES_PER_MEGABYTE = 1 << 20 };

cached_t *cache_find(worker_t *worker, const char *id) {
    return hash_map_get(&worker->matches, text_bytes(id));
}

cached_t *cache_get(worker_t *worker, const char *id) {
    cached_t *cached = cache_find(worker, id);
    if (cached) return cached;
    cached = memory_new(sizeof *cached);
    cached->worker = worker;
    memcpy(cached->id, id, MATCH_ID_SIZE);
    list_init(&cached->cache_link);
    list_init(&cached->waiting);
    list_init(&cached->waiting_crowd);
    list_init(&cached->taken);
    list_init(&cached->lookups);
    list_init(&cached->load.task.link);
    list_init(&cached->history_link);
    list_init(&cached->history_task.link);
    for (size_t i = 0; i < RPC_PRIORITY_COUNT; i++) list_init(&cached->stalled[i]);
    list_init(&cached->watchers);
    list_init(&cached->news_link);
    list_init(&cached->probe_link);
    hash_map_put(&worker->matches, text_bytes(id), cached);
    return cached;
}

static void count_size(cached_t *cached) {
    worker_t *worker = cached->worker;
    size_t size = cached->history ? history_size(cached->history) : 0;
    if (cached->match)
        size += sizeof *cached + match_size(cached->match) + journal_size(&cached->journal) +
                event_log_size(&cached->news);
    worker->cached_size = worker->cached_size - cached->counted_size + size;
    cached->counted_size = size;
    metric_set(worker->metrics.cached_bytes, (double)worker->cached_size);
}

void cache_drop_history(cached_t *cached) {
    if (!cached->history) return;
    heap_note_freed(history_size(cached->history));
    history_destroy(&cached->history);
    cached->history_place = (journal_place_t){0};
    list_remove(&cached->history_link);
    list_remove(&cached->history_task.link);
    count_size(cached);
}

static void drop_copy(cached_t *cached) {
    cache_drop_history(cached);
    match_destroy(&cached->match);
    journal_fini(&cached->journal);
    event_log_fini(&cached->news);
    list_remove(&cached->load.task.link);
}

void cache_evict(cached_t *cached) {
    drop_copy(cached);
    if (cached->freshness != COPY_WANTED) cached->freshness = COPY_STALE;
    list_remove(&cached->cache_link);
    count_size(cached);
}

void cache_remove(cached_t *cached) {
    assert(cached->job_count == 0 && cached->watcher_count == 0);
    cache_evict(cached);
    list_remove(&cached->news_link);
    hash_map_remove(&cached->worker->matches, text_bytes(cached->id));
    free(cached->refusal);
    free(cached->store_problem);
    free(cached);
}

void cache_release(cached_t *cached) {
    bool is_in_use =
        cached->state != TRANSACTION_IDLE || cached->watcher_count || cached->job_count;
    if (!cached->match && !is_in_use) cache_remove(cached);
}

void cache_reset(cached_t *cached) {
    drop_copy(cached);
    cached->match = match_new(cached->id, all_games);
    cached->version = (store_version_t){0};
    cached->stored_due_ms = STORE_DUE_UNCHANGED;
    cached->outages_seen_ms = cached->shift_ms = 0;
}

static size_t size_limit(const worker_t *worker) {
    return (size_t)worker->service->settings->cache_megabytes * BYTES_PER_MEGABYTE;
}

bool cache_is_full(const worker_t *worker) {
    return worker->cached_size > size_limit(worker);
}

bool cache_has_room_to_spare(const worker_t *worker) {
    return worker->cached_size < size_limit(worker) / 2;
}

bool cache_is_awaited(const cached_t *cached) {
    return !list_is_empty(&cached->stalled[RPC_PRIORITY_FIRST]) ||
           !list_is_empty(&cached->stalled[RPC_PRIORITY_SECOND]);
}

/* While the cache is full, drops those that were last used by that time. */
static void drop_histories(list_t *histories, int64_t used_by_ms, const cached_t *spared) {
    LIST_EACH(link, histories) {
        cached_t *old = CONTAINER_OF(link, cached_t, history_link);
        if (!cache_is_full(spared->worker) || old->history_used_ms > used_by_ms) break;
        if (old != spared && !cache_is_awaited(old)) cache_drop_history(old);
    }
}

/* Whatever has been unused for longest goes first, be it a copy or a history. */
static void make_room(const cached_t *spared) {
    worker_t *worker = spared->worker;
    drop_histories(&worker->brief_histories, INT64_MAX, spared);
    LIST_EACH(link, &worker->copies) {
        cached_t *old = CONTAINER_OF(link, cached_t, cache_link);
        drop_histories(&worker->histories, old->used_ms, spared);
        if (!cache_is_full(worker)) break;
        /* Events that wait to go out need the copy for their view. */
        if (old == spared || old->state != TRANSACTION_IDLE || cache_is_awaited(old) ||
            !list_is_empty(&old->news_link))
            continue;
        cache_evict(old);
        cache_release(old);
    }
}

void cache_mark_used(cached_t *cached) {
    cached->used_ms = loop_now_ms(cached->worker->service->loop);
    list_append(&cached->worker->copies, &cached->cache_link);
}

void cache_touch(cached_t *cached) {
    cache_mark_used(cached);
    count_size(cached);
    if (cache_is_full(cached->worker)) make_room(cached);
}
