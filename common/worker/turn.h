/* One turn of a match: load if need be, apply, commit, and only then answer and publish. A commit
 * that the store turns down is taken back and tried again. A match has one turn at a time. */
#pragma once

#include "common/worker/state.h"

enum { TURN_ATTEMPTS_MAX = 100 };

/* Queues a job on a valid match id. */
void turn_add_job(worker_t *worker, const char *id, job_t *job);

/* The store holds more than the resident does: catches up for its watchers' sake. */
void turn_refresh(resident_t *resident);

/* Tells the service that has the match's watchers that the log has changed. */
void turn_announce(worker_t *worker, const char *id);

/* For a worker that is stopping: fails the resident's jobs and calls off its next turn. */
void turn_abandon(resident_t *resident);
