/* Brings the census and the search index up to date with the logs. Release 0.1.0 keeps neither, a
 * backup holds no search index, and a cluster's failover may lose a write to one and not to a log.
 * A pass checks every stored match, and replays those whose logs have changed since they were
 * counted or indexed. It writes to no log, sends no webhook, and several timers may run one at
 * once.
 *
 * There is a pass when the timer starts, when a primary has been away, and again and again while a
 * copy of that release is live. */
#pragma once

#include "common/service/service.h"

typedef struct recount recount_t;

recount_t *recount_new(service_t *service);

/* From the service's `stop`. */
void recount_destroy(recount_t **recount);
