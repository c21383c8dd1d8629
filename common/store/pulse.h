/* The timers' pulse, which says that matches can be played now. Each shard keeps the time of the
 * last one. A gap since then is either an outage or a step of Redis's clock. A step moves all the
 * shard's times along with the clock, and is added to the shift of each match that is not over. */
#pragma once

#include "common/store/store.h"

typedef struct {
    status_t status; /* As redis_result_t. */
    const problem_t *problem;
    int64_t outage_ms; /* The length of the outage that this pulse has ended, or 0. */
} pulse_result_t;

typedef void pulse_done_fn(void *context, const pulse_result_t *result);

/* While replicas that commands wait for do not confirm, nobody can play, so there is no pulse. */
void pulse_send(store_t *store, unsigned shard, pulse_done_fn *done, void *context);

/* The same for every shard, in one call where that will do. `done` is called for each shard. */
void pulse_send_all(store_t *store, pulse_done_fn *done, void *context);

/* Has the shard follow a step if there has been one, and is otherwise no pulse. */
void pulse_follow_step(store_t *store, unsigned shard, pulse_done_fn *done, void *context);
