#include "common/worker/probe.h"

#include "common/store/versions.h"
#include "common/worker/cache.h"
#include "common/worker/transaction.h"

enum {
    TICK_MS = 1000,
    /* Many matches are probed in slices, each too small to delay an order, and this far apart. */
    SLICE_GAP_MS = 2,
    /* A probe counts as made this much later, so that a tick that is a little late does not probe
     * the match again after three ticks in place of four. */
    JITTER_MS = 100,
};

/* The match may have left the cache, or moved on, by the time that Redis answers. */
static void on_differs(void *worker, const version_check_t *check, store_outcome_t outcome) {
    cached_t *cached = cache_find(worker, check->id);
    if (!cached || !cached->watcher_count || cached->version.tag != check->tag) return;
    /* Looking for what is due also finds an outage or a clock step that has to be logged. */
    if (outcome != STORE_CONFLICT && !cached->due_work) cached->due_work = DUE_WORK_WANTED;
    transaction_refresh(cached);
}

static void put_last(cached_t *cached, int64_t checked_ms) {
    cached->checked_ms = checked_ms;
    list_append(&cached->worker->watched, &cached->probe_link);
}

void probe_put_off(cached_t *cached) {
    loop_t *loop = cached->worker->service->loop;
    if (!cached->watcher_count) return;
    if (list_is_empty(&cached->worker->watched))
        alarm_set(cached->worker->probe_alarm, loop_until_tick_ms(loop, TICK_MS));
    put_last(cached, loop_now_ms(loop));
}

void probe_some(void *worker) {
    worker_t *self = worker;
    if (!self->watched_count) return;
    loop_t *loop = self->service->loop;
    /* A match is due if its time could run out before the next tick's slices have reached it. */
    int64_t tick_in_ms = loop_until_tick_ms(loop, TICK_MS);
    int64_t slices_ms = (int64_t)(self->watched_count / VERSION_CHECKS_MAX) * SLICE_GAP_MS;
    if (slices_ms > TICK_MS) slices_ms = TICK_MS;
    int64_t checked_by_ms = loop_now_ms(loop) + tick_in_ms + slices_ms - PROBE_EVERY_MS;

    version_check_t checks[VERSION_CHECKS_MAX];
    size_t count = 0;
    while (count < VERSION_CHECKS_MAX) {
        cached_t *cached = CONTAINER_OF(self->watched.next, cached_t, probe_link);
        if (cached->checked_ms > checked_by_ms) break;
        put_last(cached, loop_now_ms(loop) + JITTER_MS);
        if (cached->state != TRANSACTION_IDLE) continue;
        checks[count] = (version_check_t){.tag = cached->version.tag,
                                          .shift_ms = cached->shift_ms,
                                          .seen_ms = cached->probe_seen_ms};
        memcpy(checks[count++].id, cached->id, MATCH_ID_SIZE);
    }
    versions_check(self->service->store, checks, count, on_differs, self);
    alarm_set(self->probe_alarm, count == VERSION_CHECKS_MAX ? SLICE_GAP_MS : tick_in_ms);
}
