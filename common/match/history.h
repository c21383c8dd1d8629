/* The reads that replay the log. Replies point only into the call's arena. */
#pragma once

#include "common/match/state.h"

/* A read whose caller has been checked. */
typedef struct {
    const match_t *match;
    const match_call_t *call;
    match_viewer_t viewer;
    const void *request;
    void *reply; /* Empty, of the response's type. */
    arena_t *arena;
    problem_t *problem;
} read_t;

MUST_CHECK status_t read_list_events(const read_t *read);
MUST_CHECK status_t read_get_report(const read_t *read);
MUST_CHECK status_t read_get_picture(const read_t *read);
MUST_CHECK status_t read_get_history(const read_t *read);
