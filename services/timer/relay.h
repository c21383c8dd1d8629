/* The outbox's consumer. It passes a change on to the lobby's indexes, then to the ratings, then to
 * the webhooks; each of them reads the match itself, and may be told twice. */
#pragma once

#include "services/timer/webhooks.h"

typedef struct {
    service_t *service;
    webhooks_t *webhooks;
} relay_t;

/* `relay` must outlast the consumer. */
consumer_t relay_consumer(relay_t *relay);
