/* A look at whether a match is still as a worker knows it, with plain commands, which cost Redis a
 * third of a function call. It decides nothing: where it has doubts, store_commit() is asked. */
#pragma once

#include "common/store/store.h"

/* Zero all but `store`. It must outlive the store's connections. */
typedef struct {
    store_t *store;
    struct glance_shard {
        int64_t asked_ms;
        int64_t outage_to_ms; /* The end of its latest outage, as of a second ago at most. */
    } shards[STORE_SHARDS];
} glancer_t;

/* `has_doubts` if the log is at another version, or an outage has ended since `seen_ms`. It is
 * false if Redis does not answer. */
typedef void glance_fn(void *context, bool has_doubts);

/* `seen_ms` is as in store_commit_t. */
void glance(glancer_t *glancer, const char *id, store_version_t known, int64_t seen_ms,
            glance_fn *done, void *context);
