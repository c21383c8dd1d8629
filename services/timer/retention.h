/* Deletes each finished match, and what was derived from it, once its retention is over. */
#pragma once

#include "services/timer/consumer.h"
#include "services/timer/sweeper.h"

/* The consumer must outlive the sweeper. */
sweeper_t *retention_new(loop_t *loop, consumer_t *consumer, int64_t retention_ms);
