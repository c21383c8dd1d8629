/* Sends every match's webhooks: its own, the deployment's and its Discord channels. Each one's
 * posts go in order, and at least once. How far it has got is kept in Redis under a lease, so any
 * timer can go on where another stopped. The three kinds share no slots, so none holds up another.
 */
#pragma once

#include "common/store/progress.h"
#include "common/worker/worker.h"
#include "services/timer/consumer.h"

typedef struct webhooks webhooks_t;

webhooks_t *webhooks_new(service_t *service, worker_t *worker);

/* Before worker_destroy(). Posts under way are dropped, and sent again when their lease ends. */
void webhooks_destroy(webhooks_t **webhooks);

bool webhooks_is_idle(const webhooks_t *webhooks);

/* As consumer_t's `changed`. It does not wait for the receiver: a slow one holds up no outbox, and
 * receivers.h keeps it from holding up other receivers. */
void webhooks_send(webhooks_t *webhooks, const char *id, webhook_number_t webhook,
                   consumer_done_fn *done, void *job);
