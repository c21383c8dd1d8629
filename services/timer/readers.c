#include "services/timer/readers.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/match/lifetime.h"
#include "common/match/undo.h"
#include "common/worker/slices.h"
#include "services/timer/webhook_name.h"

/* A match comes up once more after its last webhook, and then only if its players talk. */
enum { ENDED_KEPT_MS = 60 * 1000 };

struct readers {
    service_t *service;
    worker_t *worker;
    hash_map_t idle;       /* By name. */
    list_t running, ended; /* The same, the least recently used first. */
    size_t idle_size;
    metric_t *replayed;
};

struct log_reader {
    readers_t *readers;
    char id[MATCH_ID_SIZE];
    webhook_name_t name;
    list_t link;
    size_t counted_size;
    int64_t used_ms;

    store_version_t version; /* Of the records that have been fetched. */
    bool is_fresh;           /* They have been fetched since it was taken. */
    bool is_broken;          /* An entry could not be read or replayed. */
    journal_t unread;
    journal_place_t place;
    arena_t entry_arena;
    notices_t notices;

    int64_t from; /* The notices before this position may be behind it. */
    slice_task_t task;
    reader_done_fn *done;
    void *context;
};

static void drop_unread(log_reader_t *reader) {
    journal_fini(&reader->unread);
    reader->unread = (journal_t){0};
    reader->place = (journal_place_t){0};
}

static void start_over(log_reader_t *reader) {
    drop_unread(reader);
    notices_fini(&reader->notices);
    notices_init(&reader->notices, reader->id, webhook_name_number(&reader->name),
                 reader->readers->service->settings->public_url);
    reader->version = (store_version_t){0};
}

static void destroy(log_reader_t *reader) {
    journal_fini(&reader->unread);
    notices_fini(&reader->notices);
    arena_fini(&reader->entry_arena);
    free(reader);
}

static void leave_idle(log_reader_t *reader) {
    hash_map_remove(&reader->readers->idle, text_bytes(reader->name.text));
    list_remove(&reader->link);
    reader->readers->idle_size -= reader->counted_size;
}

/* Drops a list's readers until all take at most `size`, and any that were last used before a time.
 */
static void shrink(readers_t *readers, list_t *list, size_t size, int64_t used_before_ms) {
    LIST_EACH(link, list) {
        log_reader_t *oldest = CONTAINER_OF(link, log_reader_t, link);
        if (readers->idle_size <= size && oldest->used_ms >= used_before_ms) break;
        leave_idle(oldest);
        destroy(oldest);
    }
}

static const notice_t *find_in_entry(const log_reader_t *reader) {
    for (size_t i = 0; i < reader->notices.n_items; i++)
        if (reader->notices.items[i].position >= reader->from) return &reader->notices.items[i];
    return NULL;
}

static bool has_unread(const log_reader_t *reader) {
    return reader->place.count < reader->unread.stored_count;
}

static void fail(log_reader_t *reader, status_t status) {
    reader->is_broken = true;
    reader->done(reader->context, status, NULL);
}

static status_t take_entry(log_reader_t *reader) {
    problem_t problem;
    entry_t *entry;
    arena_reset(&reader->entry_arena);
    metric_add(reader->readers->replayed, 1);
    TRY(journal_read(&reader->unread, &reader->place, &reader->entry_arena, &entry, &problem));
    return notices_take(&reader->notices, entry, reader->from, &problem);
}

static void seek_slice(slice_task_t *task, uint64_t until_ns) {
    log_reader_t *reader = CONTAINER_OF(task, log_reader_t, task);
    while (!find_in_entry(reader) && has_unread(reader)) {
        if (uv_hrtime() >= until_ns) {
            slice_continue(reader->readers->worker, task);
            return;
        }
        status_t status = take_entry(reader);
        if (status != STATUS_OK) {
            fail(reader, status);
            return;
        }
    }
    reader->done(reader->context, STATUS_OK, find_in_entry(reader));
}

static void seek_in_slices(log_reader_t *reader) {
    slice_request(reader->readers->worker, &reader->task, SLICE_CROWD);
}

static void on_loaded(void *context, const store_loaded_t *loaded) {
    log_reader_t *reader = context;
    if (loaded->status != STATUS_OK) {
        reader->is_broken = loaded->status != STATUS_UNAVAILABLE;
        reader->done(reader->context, loaded->status, NULL);
        return;
    }
    /* The log has been rewritten, as by an erasure, so what was read of it must not be sent. */
    if (loaded->is_whole && reader->version.count > 0) start_over(reader);
    for (size_t i = 0; i < loaded->count; i++) {
        problem_t problem;
        status_t status = journal_add_record(&reader->unread, loaded->records[i], &problem);
        if (status != STATUS_OK) {
            fail(reader, status);
            return;
        }
    }
    match_t *match = reader->notices.replay.match;
    if (reader->unread.needs_undo && !match->undo) {
        if (match_exists(match)) {
            start_over(reader);
            reader_seek(reader, reader->from, reader->done, reader->context);
            return;
        }
        undo_enable(match);
    }
    reader->version = loaded->version;
    reader->is_fresh = true;
    seek_in_slices(reader);
}

void reader_seek(log_reader_t *reader, int64_t from, reader_done_fn *done, void *context) {
    reader->from = from;
    reader->done = done;
    reader->context = context;
    if (reader->is_fresh)
        seek_in_slices(reader);
    else
        store_load(reader->readers->service->store, reader->id, reader->version, on_loaded, reader);
}

void reader_refresh(log_reader_t *reader) {
    reader->is_fresh = false;
}

const notices_t *reader_notices(const log_reader_t *reader) {
    return &reader->notices;
}

log_reader_t *readers_take(readers_t *readers, const char *id, webhook_number_t webhook,
                           int64_t from) {
    webhook_name_t name = webhook_name(id, webhook);
    log_reader_t *reader = hash_map_get(&readers->idle, text_bytes(name.text));
    if (reader) {
        leave_idle(reader);
        if (from < reader->from) start_over(reader);
    } else {
        reader = memory_new(sizeof *reader);
        *reader = (log_reader_t){.readers = readers, .name = name, .task.run = seek_slice};
        memcpy(reader->id, id, MATCH_ID_SIZE);
        list_init(&reader->link);
        list_init(&reader->task.link);
        notices_init(&reader->notices, id, webhook, readers->service->settings->public_url);
    }
    reader->is_fresh = false;
    return reader;
}

void readers_put_back(log_reader_t *reader) {
    readers_t *readers = reader->readers;
    notices_t *notices = &reader->notices;
    list_remove(&reader->task.link);
    bool is_at_end = !has_unread(reader) && !find_in_entry(reader);
    if (reader->is_broken) {
        destroy(reader);
        return;
    }
    if (is_at_end) { /* Only the match is needed to go on from here. */
        drop_unread(reader);
        notices->n_items = 0;
        arena_fini(&notices->replay.scratch);
        arena_fini(&reader->entry_arena);
    }
    reader->counted_size = sizeof *reader + match_size(notices->replay.match) +
                           journal_size(&reader->unread) + arena_size(&reader->entry_arena) +
                           arena_size(&notices->replay.scratch);
    readers->idle_size += reader->counted_size;
    hash_map_put(&readers->idle, text_bytes(reader->name.text), reader);
    bool has_ended = is_at_end && match_is_over(notices->replay.match);
    list_append(has_ended ? &readers->ended : &readers->running, &reader->link);
    reader->used_ms = loop_now_ms(readers->service->loop);
    size_t size_max = (size_t)readers->service->settings->cache_megabytes << 20;
    shrink(readers, &readers->ended, size_max, reader->used_ms - ENDED_KEPT_MS);
    shrink(readers, &readers->running, size_max, 0);
}

readers_t *readers_new(service_t *service, worker_t *worker) {
    readers_t *readers = memory_new(sizeof *readers);
    *readers = (readers_t){.service = service, .worker = worker};
    readers->replayed =
        metric_counter("hap_webhook_entries_total", "Entries replayed to work out webhooks.", NULL);
    list_init(&readers->running);
    list_init(&readers->ended);
    return readers;
}

void readers_destroy(readers_t **readers) {
    if (!*readers) return;
    shrink(*readers, &(*readers)->running, 0, 0);
    shrink(*readers, &(*readers)->ended, 0, 0);
    hash_map_fini(&(*readers)->idle);
    free(*readers);
    *readers = NULL;
}
