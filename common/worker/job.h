/* Sorting a request into a job, and queueing it on its match. */
#pragma once

#include "common/worker/state.h"

/* Fills in the job's kind and request id from its request, and queues it. After a failure the job
 * is still the caller's, and has not been finished. */
MUST_CHECK status_t job_submit(worker_t *worker, job_t *job, problem_t *problem);

/* The same for a job whose kind is set. */
MUST_CHECK status_t job_queue(worker_t *worker, const char *id, job_t *job, problem_t *problem);
