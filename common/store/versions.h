/* Checks many matches against the store in few calls, for the workers' version probes. */
#pragma once

#include "common/store/store.h"

/* What a worker takes to be stored. The fields are those of store_commit_t. */
typedef struct {
    char id[MATCH_ID_SIZE];
    uint64_t tag;
    int64_t shift_ms;
    int64_t seen_ms;
} version_check_t;

enum { VERSION_CHECKS_MAX = 256 };

/* The outcome is the one that a commit would meet, and never STORE_COMMITTED. */
typedef void version_differs_fn(void *context, const version_check_t *check,
                                store_outcome_t outcome);

/* Copies the checks, of which there are at most VERSION_CHECKS_MAX. Nothing is called for a match
 * that is as expected, or that could not be checked. */
void versions_check(store_t *store, const version_check_t *checks, size_t count,
                    version_differs_fn *differs, void *context);
