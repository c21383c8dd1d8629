#include "common/worker/resident.h"

#include <assert.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/worker/watchers.h"

enum { BYTES_PER_MEGABYTE = 1 << 20 };

resident_t *resident_find(worker_t *worker, const char *id) {
    return table_get(&worker->residents, text_bytes(id));
}

resident_t *resident_get(worker_t *worker, const char *id) {
    resident_t *resident = resident_find(worker, id);
    if (resident) return resident;
    resident = memory_new(sizeof *resident);
    resident->worker = worker;
    memcpy(resident->id, id, MATCH_ID_SIZE);
    resident->is_stale = true;
    list_init(&resident->cache_link);
    list_init(&resident->waiting);
    list_init(&resident->taken);
    list_init(&resident->watchers);
    list_init(&resident->news_link);
    list_init(&resident->check_link);
    table_put(&worker->residents, text_bytes(id), resident);
    return resident;
}

static void count_size(resident_t *resident, size_t size) {
    worker_t *worker = resident->worker;
    worker->cached_size = worker->cached_size - resident->counted_size + size;
    resident->counted_size = size;
    metric_set(worker->metrics.cached_bytes, (double)worker->cached_size);
}

void resident_drop_body(resident_t *resident) {
    match_destroy(&resident->match);
    journal_fini(&resident->journal);
    resident->is_stale = true;
    list_remove(&resident->cache_link);
    count_size(resident, 0);
}

void resident_destroy(resident_t **pointer) {
    resident_t *resident = *pointer;
    if (!resident) return;
    assert(resident->job_count == 0 && resident->watcher_count == 0);
    resident_drop_body(resident);
    list_remove(&resident->news_link);
    table_remove(&resident->worker->residents, text_bytes(resident->id));
    free(resident);
    *pointer = NULL;
}

void resident_release(resident_t *resident) {
    if (resident->match || resident->step != TURN_NONE) return;
    if (resident->watcher_count || resident->is_being_checked) return;
    resident_destroy(&resident);
}

void resident_reset(resident_t *resident) {
    resident_drop_body(resident);
    resident->match = match_new(resident->id);
    resident->version = (store_version_t){0};
    resident->stored_due_ms = STORE_DUE_UNCHANGED;
    resident->outages_seen_ms = 0;
}

static status_t apply_stored(resident_t *resident, bytes_t record, problem_t *problem) {
    arena_t *arena = &resident->worker->scratch;
    arena_reset(arena);
    size_t number = resident->journal.stored_count;
    entries_t entries;
    TRY(journal_add_stored(&resident->journal, record, arena, &entries, problem));
    for (size_t i = 0; i < entries.count; i++) {
        match_effects_t effects = {.arena = arena, .wants_events = resident->watcher_count > 0};
        if (match_apply(resident->match, entries.items[i], &effects, problem) != STATUS_OK) {
            return problem_prefix(problem, STATUS_DATA_LOSS, "entry %zu", number + i + 1);
        }
        watchers_add_events(resident, &effects);
        resident->is_news_urgent |= effects.is_urgent;
    }
    return STATUS_OK;
}

status_t resident_catch_up(resident_t *resident, const store_loaded_t *loaded, problem_t *problem) {
    if (loaded->is_whole) resident_reset(resident);
    for (size_t i = 0; i < loaded->count; i++) {
        TRY(apply_stored(resident, loaded->records[i], problem));
    }
    if (loaded->count) resident->stored_due_ms = STORE_DUE_UNCHANGED;
    resident->version = loaded->version;
    resident->is_stale = false;
    watchers_keep_events(resident);
    return STATUS_OK;
}

match_t *resident_replay(const resident_t *resident, const replay_t *replay) {
    arena_t log_arena = {0};
    arena_t entry_arena = {0};
    entries_t entries = journal_entries(&resident->journal, &log_arena);
    size_t count = replay->count ? replay->count : entries.count;
    assert(count <= entries.count);

    match_t *match = match_new(resident->id);
    for (size_t i = 0; i < count; i++) {
        match_effects_t effects = {
            .arena = &entry_arena,
            .keys = &resident->worker->keys,
            .wants_events = replay->wants_events,
            .wants_reply = replay->wants_last_reply && i + 1 == count,
        };
        status_t status = match_apply(match, entries.items[i], &effects, NULL);
        assert(status == STATUS_OK); /* The match layer is pure, and has accepted each before. */
        if (replay->visit) replay->visit(replay->context, &effects);
        arena_reset(&entry_arena);
    }
    arena_fini(&entry_arena);
    arena_fini(&log_arena);
    return match;
}

void resident_roll_back(resident_t *resident) {
    if (journal_unstored(&resident->journal).size == 0) return;
    journal_discard(&resident->journal);
    watchers_discard_events(resident);
    match_destroy(&resident->match);
    resident->match = resident_replay(resident, &(replay_t){0});
}

void resident_touch(resident_t *resident) {
    worker_t *worker = resident->worker;
    list_append(&worker->cached, &resident->cache_link);
    count_size(resident,
               sizeof *resident + match_size(resident->match) + journal_size(&resident->journal));

    size_t limit = (size_t)worker->service->settings->cache_megabytes * BYTES_PER_MEGABYTE;
    LIST_EACH(link, &worker->cached) {
        if (worker->cached_size <= limit) break;
        resident_t *old = CONTAINER_OF(link, resident_t, cache_link);
        /* Gathered news needs the body for its view. */
        if (old == resident || old->step != TURN_NONE || !list_is_empty(&old->news_link)) continue;
        resident_drop_body(old);
        resident_release(old);
    }
}
