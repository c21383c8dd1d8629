/* The worker's cache of matches, and the rebuilding of a match from its log. */
#pragma once

#include "common/worker/state.h"

/* NULL if the worker does not know the match. */
resident_t *resident_find(worker_t *worker, const char *id);

/* Finds it, or makes one without a body. */
resident_t *resident_get(worker_t *worker, const char *id);

/* Frees a resident that has no job, turn or watcher. */
void resident_destroy(resident_t **pointer);

/* Frees it if nothing is left to keep it for. */
void resident_release(resident_t *resident);

/* Gives it the body of a match that does not exist yet. */
void resident_reset(resident_t *resident);

/* Forgets the match and its log. */
void resident_drop_body(resident_t *resident);

/* Applies stored records, and gives their events to the watchers. After a failure, the body is of
 * no use. */
MUST_CHECK status_t resident_catch_up(resident_t *resident, const store_loaded_t *loaded,
                                      problem_t *problem);

/* Takes back every entry that is not stored. */
void resident_roll_back(resident_t *resident);

/* Marks it as just used, and drops other bodies until the cache is within its limit. */
void resident_touch(resident_t *resident);

/* Called after each entry of a replay; what `effects` holds is lent. */
typedef void replay_fn(void *context, const match_effects_t *effects);

typedef struct {
    size_t count; /* How many entries to apply; 0 for all. */
    bool wants_events;
    bool wants_last_reply;
    replay_fn *visit; /* May be NULL. */
    void *context;
} replay_t;

/* A new match, made by applying the journal afresh. */
match_t *resident_replay(const resident_t *resident, const replay_t *replay);
