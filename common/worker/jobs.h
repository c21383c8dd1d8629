/* Making jobs, of RPC calls and of what the service's own code asks for. jobs.c also has the
 * functions of worker.h that do so. */
#pragma once

#include "common/worker/state.h"

/* WorkerService.Advance. */
void jobs_take_advance(rpc_call_t *call, void *worker);

/* The worker's `answer_refused` flush. */
void jobs_answer_refused(flush_t *flush);
