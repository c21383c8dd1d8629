#include "common/worker/recheck.h"

#include "common/worker/resident.h"
#include "common/worker/turn.h"

/* Few matches are checked in few wake-ups, and many in slices too small to delay an order. */
enum { SLICE_SIZE = 256, SLICE_MS_MIN = 20, SLICE_MS_MAX = 1000 };

static int64_t slice_ms(const worker_t *worker) {
    int64_t gap_ms = RECHECK_EVERY_MS * (int64_t)SLICE_SIZE / (int64_t)(worker->watched_count + 1);
    if (gap_ms > SLICE_MS_MAX) return SLICE_MS_MAX;
    return gap_ms < SLICE_MS_MIN ? SLICE_MS_MIN : gap_ms;
}

void recheck_remember(resident_t *resident) {
    worker_t *worker = resident->worker;
    list_append(&worker->watched, &resident->check_link);
    worker->watched_count++;
    alarm_set_within(worker->check_alarm, slice_ms(worker));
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
    size_t slices = (size_t)(RECHECK_EVERY_MS / slice_ms(worker));
    for (size_t left = (worker->watched_count + slices - 1) / slices; left > 0; left--) {
        list_t *link = worker->watched.next;
        list_append(&worker->watched, link);
        check(CONTAINER_OF(link, resident_t, check_link));
    }
    if (worker->watched_count) alarm_set(worker->check_alarm, slice_ms(worker));
}
