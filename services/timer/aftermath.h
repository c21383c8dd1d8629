/* What follows from a commit: the consumer hears of each change in the outbox, and a finished match
 * is deleted once its retention is over. */
#pragma once

#include "services/timer/consumer.h"
#include "services/timer/sweeper.h"

/* Must outlive the sweepers that are made from it. */
typedef struct {
    store_t *store;
    consumer_t consumer;
} aftermath_t;

sweeper_t *aftermath_outbox_new(loop_t *loop, aftermath_t *aftermath);
sweeper_t *aftermath_retention_new(loop_t *loop, aftermath_t *aftermath, int64_t retention_ms);
