/* One run through the unsent notices of one of a match's webhooks. It reads the progress, and then
 * takes the lease and posts each notice that is wanted, until one fails or the log ends. */
#pragma once

#include "common/base/hash_map.h"
#include "common/runtime/metrics.h"
#include "services/timer/consumer.h"
#include "services/timer/endpoint.h"
#include "services/timer/readers.h"
#include "services/timer/receivers.h"

enum {
    /* A match that waits for a slot comes up in the outbox this often, in case its timer dies. */
    SLOT_WAIT_MS = 30 * 1000,
    /* A lease is renewed during a post, so that a dead timer's ends long before a timeout. */
    LEASE_MS = 8000,
};

typedef struct delivery delivery_t;

/* What the deliveries of one kind of webhook share. */
typedef struct sender {
    service_t *service;
    endpoint_t endpoint;
    readers_t *readers;
    receivers_t *receivers;
    hash_map_t deliveries; /* Those under way, by name. */
    /* A delivery has ended, and may have freed a slot or begun to wait for one. */
    void (*after_delivery)(struct sender *sender);
    metric_t *delivered, *failed, *dropped, *gone, *refused, *too_old, *waiting;
    size_t waiting_count; /* Its part of that gauge, which all senders add to. */
} sender_t;

/* The webhook must have none under way. `slot` is NULL unless one has been taken for it, and `done`
 * is NULL unless the outbox waits for an answer, which it gets before anything is posted. */
void delivery_start(sender_t *sender, const webhook_name_t *name, receiver_t *slot,
                    consumer_done_fn *done, void *job);

/* Has the match come up in the outbox again as soon as the delivery ends. */
void delivery_note_news(delivery_t *delivery);

/* For a shutdown, once neither the store nor the HTTP client can call back. */
void delivery_abandon(delivery_t *delivery);
