/* Works through the outbox: the consumer hears of each match that a commit marked as changed. */
#pragma once

#include "services/timer/consumer.h"
#include "services/timer/sweeper.h"

/* The consumer must outlive the sweeper. */
sweeper_t *outbox_new(loop_t *loop, consumer_t *consumer);
