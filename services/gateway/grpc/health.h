/* grpc.health.v1.Health. The whole server and each service of the API are SERVING while /readyz
 * would answer 200. */
#pragma once

#include "services/gateway/grpc/standard.h"

MUST_CHECK status_t health_check(standard_call_t *call, bytes_t request, problem_t *problem);
MUST_CHECK status_t health_watch(standard_call_t *call, bytes_t request, problem_t *problem);

/* Sends a call its status once more. */
void health_repeat(const standard_call_t *call);

/* Tells the watches of any change. For `health_alarm`, whose context is the gateway. */
void health_poll(void *context);
