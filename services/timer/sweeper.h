/* Works through one kind of queue over all shards, with a bound on the jobs under way.
 *
 * The shards are dealt out among the live timers. Each also checks the others' shards and takes
 * what has been left waiting, so a dead timer's work goes on before the registry has noticed. */
#pragma once

#include "common/store/queue.h"

typedef struct sweeper sweeper_t;
typedef struct sweep_job sweep_job_t;

typedef struct {
    queue_kind_t kind;
    int64_t age_ms; /* How long after its time an entry is ready to be run. */
    int64_t poll_ms;
    int64_t quiet_poll_ms; /* Once no queue has changed for a while. */
    int64_t lease_ms;
    size_t jobs_max;
    /* Must, at once or later, pass the job to sweep_job_settle() or sweep_job_drop(). The entry
     * lasts until then. */
    void (*run)(void *context, sweep_job_t *job, const queue_entry_t *entry);
    void *context;
} sweeper_options_t;

/* It starts out paused. */
sweeper_t *sweeper_new(loop_t *loop, store_t *store, const sweeper_options_t *options);

/* Call it after store_destroy(). Frees the jobs that are left, which must not be finished later. */
void sweeper_destroy(sweeper_t **sweeper);

void sweeper_set_paused(sweeper_t *sweeper, bool is_paused);

/* This timer is number `rank`, from 0, of `count`. */
void sweeper_set_share(sweeper_t *sweeper, size_t rank, size_t count);

bool sweeper_is_idle(const sweeper_t *sweeper);

void *sweep_job_context(const sweep_job_t *job);
const char *sweep_job_id(const sweep_job_t *job);

/* Ends the job, and removes its entry or, unless `again_ms` is 0, moves it to that time. */
void sweep_job_settle(sweep_job_t *job, int64_t again_ms);

/* Ends the job and leaves its entry alone: unless it was rewritten, it comes up after the lease. */
void sweep_job_drop(sweep_job_t *job);
