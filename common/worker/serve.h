#pragma once

#include "common/worker/state.h"

/* WorkerService.Advance; the context is the worker. */
void serve_advance(rpc_call_t *call, void *worker);
