/* Work that waits for a timer. Each shard has three queues of match ids, ordered by time. A claim
 * moves an entry a lease into the future, so it comes up again if its timer dies. */
#pragma once

#include "common/store/store.h"

typedef enum {
    QUEUE_DUE,    /* When to advance the match. */
    QUEUE_OUTBOX, /* When it had a change that the outbox must deliver. */
    QUEUE_OVER,   /* When it ended. */
    QUEUE_KINDS
} queue_kind_t;

enum { QUEUE_CLAIM_MAX = 256 };

typedef struct {
    queue_kind_t kind;
    unsigned shard;
    int64_t age_ms; /* Takes only entries whose time is at least this long ago. */
    int64_t lease_ms;
    size_t limit; /* At most QUEUE_CLAIM_MAX. */
} queue_claim_t;

typedef struct {
    char id[MATCH_ID_SIZE];
    queue_kind_t kind;
    int64_t time_ms;
    bool is_in_lobby;
    bool was_claimed; /* Its time is the end of an earlier lease. */
    /* The entry's score before this claim. It equals an earlier claim's `lease` if the entry has
     * not been written since. */
    int64_t score;
    int64_t lease; /* The score that this claim wrote. Any later write to the entry changes it. */
} queue_entry_t;

typedef struct {
    status_t status;
    const queue_entry_t *entries;
    size_t count;
    int64_t first_ms; /* The earliest time in the queue now; 0 if it is empty. */
} queue_result_t;

typedef void queue_done_fn(void *context, const queue_result_t *result);

/* `first_ms` is 0 if the queue is empty, or could not be read. */
typedef void queue_peeked_fn(void *context, unsigned shard, int64_t first_ms);

/* Gives the earliest time in each of these shards' queues, and costs far less than a claim. */
void queue_peek(store_t *store, queue_kind_t kind, shard_set_t shards, queue_peeked_fn *peeked,
                void *context);

/* While the clock may have leapt, and no pulse has dealt with it, only the outbox gives entries. */
void queue_claim(store_t *store, const queue_claim_t *claim, queue_done_fn *done, void *context);

/* Removes a claimed entry, or moves it to `again_ms` unless that is 0. Does nothing if the entry
 * was written since the claim, so a mark made meanwhile is not lost. */
void queue_settle(store_t *store, const queue_entry_t *entry, int64_t again_ms, redis_done_fn *done,
                  void *context);

/* Marks the outbox outside a commit, if the match exists. */
void queue_mark(store_t *store, const char *id, redis_done_fn *done, void *context);

/* The reply is nil unless the match is in the outbox. */
void queue_has_mark(store_t *store, const char *id, redis_done_fn *done, void *context);

/* Deletes a match's log, its key of the kind "progress", its shift and its entries in queues. */
void queue_delete_match(store_t *store, const char *id, redis_done_fn *done, void *context);
