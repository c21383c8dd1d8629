/* Gives a cached match its history (common/record/history.h), and keeps those waiting who cannot be
 * served yet: watchers that are behind, and lookups. Each of them is an rpc_turn_t, whose `run` is
 * called when it is worth trying again. */
#pragma once

#include "common/worker/state.h"

enum {
    /* This many entries are added to a history at once. More are left to the slices. */
    RECALL_AT_ONCE_MAX = 64,
    /* The history of a log up to this long is soon made again, and so is kept only briefly. A
     * longer log's is kept, and is made before anybody asks if the cache has room to spare. */
    RECALL_SHORT_LOG_MAX = 256,
    RECALL_BRIEF_MS = 1000,
    /* At most this many of those are kept. When many matches are opened at once, each history then
     * takes the memory of an earlier one, and does not leave a hole between blocks that last. */
    RECALL_BRIEF_COUNT_MAX = 32,
};

/* Whether the copy is as stored, and so may be shown. If not, the turn waits until it is. */
bool recall_copy(cached_t *cached, rpc_turn_t *turn);

/* For such a copy: its history, with these parts and every entry. If it is NULL and the status is
 * OK, the turn waits until the history has been made. */
MUST_CHECK status_t recall_history(cached_t *cached, unsigned parts, rpc_turn_t *turn,
                                   const history_t **history, problem_t *problem);

/* Runs the turns that wait, the players' first. */
void recall_wake(cached_t *cached);

/* After a commit: keeps a long log's history near enough to its end to be ready at once. */
void recall_follow(cached_t *cached);

/* The worker's alarm for histories that are kept briefly. */
void recall_drop_brief(void *context);
