/* Holds replies back until the replicas have every write that those replies depend on. One WAIT
 * serves all the replies that have arrived since the last. */
#pragma once

#include "common/store/redis_link.h"

typedef struct replica_waiter {
    list_t in_list; /* Needs list_init(). */
    bytes_t tag;    /* A hash tag that the primary serves. */
    void (*released)(struct replica_waiter *waiter, bool is_replicated);
} replica_waiter_t;

typedef struct {
    loop_t *loop;
    redis_link_t *link;
    int count;
    flush_t flush;
    list_t gathered;
    list_t waiting;
    bool is_fenced;
    buffer_t fence_command, wait_command;
    link_request_t fence, wait;
} replica_gate_t;

void replica_gate_init(replica_gate_t *gate, loop_t *loop, redis_link_t *link, int count);

/* Releases the remaining waiters as not replicated. Call it after the link is destroyed. */
void replica_gate_fini(replica_gate_t *gate);

/* Call it from the link's callback. */
void replica_gate_hold(replica_gate_t *gate, replica_waiter_t *waiter);
