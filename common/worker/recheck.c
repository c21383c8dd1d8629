#include "common/worker/recheck.h"

#include "common/worker/resident.h"
#include "common/worker/turn.h"

enum { SLICES = 8, SLICE_MS = RECHECK_EVERY_MS / SLICES };

void recheck_remember(resident_t *resident) {
    worker_t *worker = resident->worker;
    list_append(&worker->watched, &resident->check_link);
    worker->watched_count++;
    alarm_set_within(worker->check_alarm, SLICE_MS);
}

void recheck_forget(resident_t *resident) {
    list_remove(&resident->check_link);
    resident->worker->watched_count--;
}

static void on_checked(void *context, const store_committed_t *checked) {
    resident_t *resident = context;
    resident->is_being_checked = false;
    bool has_changed = checked->status == STATUS_OK && checked->outcome != STORE_COMMITTED;
    if (has_changed && resident->watcher_count) {
        /* Looking for what is due also finds an outage that has to be logged. */
        resident->wants_step |= checked->outcome == STORE_OUTAGE;
        turn_refresh(resident);
    }
    resident_release(resident);
}

static void check(resident_t *resident) {
    if (resident->step != TURN_NONE || resident->is_being_checked) return;
    resident->is_being_checked = true;
    store_commit_t commit = {
        .id = resident->id,
        .expected = resident->version,
        .seen_ms = resident->clock_seen_ms,
        .due_ms = STORE_DUE_UNCHANGED,
    };
    store_commit(resident->worker->service->store, &commit, on_checked, resident);
}

void recheck_some(void *context) {
    worker_t *worker = context;
    for (size_t left = (worker->watched_count + SLICES - 1) / SLICES; left > 0; left--) {
        list_t *link = worker->watched.next;
        list_append(&worker->watched, link);
        check(CONTAINER_OF(link, resident_t, check_link));
    }
    if (worker->watched_count) alarm_set(worker->check_alarm, SLICE_MS);
}
