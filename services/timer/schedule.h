/* A timer's own work: the pulse by which outages are known, deadlines, the outbox and retention. */
#pragma once

#include "common/service/service.h"
#include "services/timer/consumer.h"

typedef struct schedule schedule_t;

schedule_t *schedule_new(service_t *service, consumer_t consumer);

/* From the service's `stop`, after the consumer is destroyed. */
void schedule_destroy(schedule_t **schedule);

/* Takes no more work. */
void schedule_drain(schedule_t *schedule);

bool schedule_is_idle(const schedule_t *schedule);
