/* Bringing a cached copy into line with the store: loading what it lacks, and taking back what was
 * not stored. Both replay the log, in slices if it is long. */
#pragma once

#include "common/worker/state.h"

/* `done` gets STATUS_OK once the copy is as stored, also for a match that does not exist. With a
 * failure, the copy is as it was or has been evicted. */
void load_from_store(cached_t *cached, loaded_fn *done);

/* Takes back every entry that is not stored. It may call `done` before it returns, and never fails:
 * should the others not replay, the copy is evicted, and the next load finds out why. */
void load_roll_back(cached_t *cached, loaded_fn *done);

/* Whether the copy has to be replayed from the start, since a phase is reopened. */
static inline bool load_lacks_undo(const cached_t *cached) {
    return cached->journal.needs_undo && !cached->match->undo;
}

/* Does that for a copy that is as stored, and ends as load_roll_back() does. */
void load_again(cached_t *cached, loaded_fn *done);
