/* Sends one kind of webhook: every match's own, or the deployment's. Each match's go in order, and
 * at least once. How far a match has got is kept in Redis under a lease, so any timer can go on
 * where another stopped. The two kinds share nothing, so neither holds up the other. */
#pragma once

#include "common/store/progress.h"
#include "common/worker/worker.h"
#include "services/timer/consumer.h"

typedef struct webhooks webhooks_t;

webhooks_t *webhooks_new(service_t *service, worker_t *worker, webhook_kind_t kind);

/* Before worker_destroy(). Posts under way are dropped, and sent again when their lease ends. */
void webhooks_destroy(webhooks_t **webhooks);

bool webhooks_is_idle(const webhooks_t *webhooks);

/* As consumer_t's `changed`. It does not wait for the receiver: a slow one holds up no outbox, and
 * receivers.h keeps it from holding up other receivers. */
void webhooks_send(webhooks_t *webhooks, const char *id, consumer_done_fn *done, void *job);
