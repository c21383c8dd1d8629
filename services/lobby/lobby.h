/* The lobby's calls that are more than one command to one match. */
#pragma once

#include "common/worker/worker.h"

typedef struct {
    service_t *service;
    worker_t *worker;
} lobby_t;

/* Call it after worker_new(), as it replaces CreateMatch's handler. `lobby` must last
 * until the service stops. */
void lobby_serve(lobby_t *lobby);
