/* The worker's cache of matches. */
#pragma once

#include "common/worker/state.h"

/* NULL if the worker does not know the match. */
cached_t *cache_find(worker_t *worker, const char *id);

/* Finds it, or adds it without a copy. */
cached_t *cache_get(worker_t *worker, const char *id);

/* Removes one that has no job, transaction or watcher. */
void cache_remove(cached_t *cached);

/* Removes it if nothing is left to keep it for. */
void cache_release(cached_t *cached);

/* Gives it the copy of a match that does not exist yet. */
void cache_reset(cached_t *cached);

/* Forgets the match and its log. */
void cache_evict(cached_t *cached);

/* Takes back every entry that is not stored, by replaying the others. Should they not replay, the
 * copy is evicted, and the next load finds out why. */
void cache_roll_back(cached_t *cached);

/* Marks it as just used, and evicts other copies until the cache is within its limit. */
void cache_touch(cached_t *cached);
