/* The part of a transaction that runs in memory: applying the queued jobs, and then what has fallen
 * due. Nothing here does any I/O. */
#pragma once

#include "common/worker/state.h"

enum {
    BATCH_JOBS_MAX = 64,
    BATCH_DUE_MAX = 256,
};

void batch_begin(cached_t *cached, int64_t now_ms);

/* Moves jobs from `waiting` to `taken`, each with its outcome. Returns NULL when the batch is ready
 * to commit. Otherwise an entry needs another service's decision: make the call that is returned,
 * and give its outcome to batch_resume() or batch_give_up(). */
const subcall_t *batch_run(cached_t *cached);

/* That call again, for as long as its entry waits. */
const subcall_t *batch_subcall(const cached_t *cached);

/* Applies that entry. Call batch_run() again afterwards. */
void batch_resume(cached_t *cached, const ProtobufCMessage *response);

/* Leaves that entry out, and readies the batch to commit as `stage`. A caller who asked for the
 * entry is told that the service does not answer. */
void batch_give_up(cached_t *cached, batch_stage_t stage);

/* Makes a batch that gives back the time lost in an outage. False if the match lost none. */
bool batch_outage(cached_t *cached, int64_t from_ms, int64_t to_ms, int64_t now_ms);

/* Makes a batch that brings the match into line with the store's clock, which reads `now_ms`. It
 * logs the step and clears the match's shift; where the log cannot say it, the shift stays. False
 * if there is nothing to store. */
bool batch_clock_step(cached_t *cached, int64_t now_ms);

/* Whether the job is a command that the log holds already, in which case it becomes a lookup. */
resend_t batch_find_resend(const cached_t *cached, job_t *job);

/* The same for a job that has its digest already, and which entry it is. */
resend_t batch_find_entry(const cached_t *cached, const job_t *job, size_t *index);

/* The time until which outages are accounted for, as store_commit_t wants it. */
int64_t batch_seen_ms(const cached_t *cached);
