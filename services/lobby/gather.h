/* Running steps side by side, and going on once all have ended. A step that fails holds up no
 * other, and its failure is what `done` is told. */
#pragma once

#include "services/lobby/lobby.h"

typedef struct {
    size_t steps_left;
    status_t status;
    problem_t problem;
    lobby_done_fn *done;
    void *context;
} gather_t;

/* The caller counts as one step, and calls gather_finish() when it has started the others. */
void gather_begin(gather_t *gather, lobby_done_fn *done, void *context);

/* Counts a step, and returns the context for its callback, which is one of the next two. */
gather_t *gather_add(gather_t *gather);
void gather_finish(void *gather, status_t status, const problem_t *problem);
void gather_finish_redis(void *gather, const redis_result_t *result);

/* One step for one member of a key. It adds itself to `steps`. The member and `arena` last until it
 * has ended. */
typedef void gather_visit_fn(void *context, const char *member, arena_t *arena, gather_t *steps);

/* A visit to each member of a set, or to each field of a hash, about a hundred at a time. */
typedef struct {
    const lobby_t *lobby;
    const char *key;
    bool is_hash;
    gather_visit_fn *visit;
    lobby_done_fn *done;
    void *context; /* Of both. */
} gather_scan_t;

/* A member may be visited twice. `arena` and the key must last until `done`. */
void gather_scan(arena_t *arena, gather_scan_t scan);
