/* What the timer calls for a match that changed, and for one about to be deleted. */
#pragma once

#include "common/store/store.h"

/* Call it exactly once, at once or later. A failure is retried after a few seconds. With STATUS_OK,
 * `again_ms` asks for another call at that time on the store's clock, or is 0. A match is not
 * deleted while it has such a call waiting. */
typedef void consumer_done_fn(void *job, status_t status, int64_t again_ms);

/* Both calls must be safe to repeat, also at the same time in two timers. `id` lasts until done. */
typedef struct {
    void (*changed)(void *context, const char *id, consumer_done_fn *done, void *job);
    /* Removes all that was derived from the match, whose log is still there. */
    void (*expired)(void *context, const char *id, consumer_done_fn *done, void *job);
    void *context;
    store_t *store; /* The one whose queues it is called for. */
} consumer_t;
