/* Passing commands on to the service that owns their match's phase, so that it has one writer. */
#pragma once

#include "common/worker/state.h"

typedef status_t requeue_fn(worker_t *worker, const char *id, job_t *job, problem_t *problem);

/* Takes the commands that are another service's off the match's queue, and answers each with that
 * service's reply. A command is forwarded once at most. It stays here if no copy of the owner is
 * live, and goes to `requeue` if the owner is of a release that does not serve it. */
void forward_commands(cached_t *cached, requeue_fn *requeue);
