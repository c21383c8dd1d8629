/* The part of a turn that runs in memory: applying the queued jobs, and then what has fallen due.
 */
#pragma once

#include "common/worker/state.h"

enum {
    ATTEMPT_JOBS_MAX = 64,
    ATTEMPT_STEPS_MAX = 256,
};

typedef Hap__Internal__V1__ScoreRoundRequest score_request_t;
typedef Hap__Internal__V1__ScoreRoundResponse scores_t;

void attempt_begin(resident_t *resident, int64_t now_ms);

/* Moves jobs from `waiting` to `taken`, each with its outcome. Returns NULL when it is ready to
 * commit. Otherwise it has stopped at an update, and returns the call to make, which lies in the
 * worker's scratch arena: go on with the answer as `scores`, or with attempt_skip_update(). */
const score_request_t *attempt_run(resident_t *resident, const scores_t *scores);

/* Leaves the update for a later turn. A host who asked for it gets the problem. */
void attempt_skip_update(resident_t *resident, const char *problem);

/* Makes an attempt that gives back the time lost in an outage. False if the match lost none. */
bool attempt_outage(resident_t *resident, int64_t from_ms, int64_t to_ms, int64_t now_ms);

/* The service whose job it is to do what falls due. */
service_kind_t attempt_owner(const resident_t *resident);

void job_refuse(job_t *job, status_t status, const char *problem);
