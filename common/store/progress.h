/* How far a match's webhooks have got, and which of them have failed.
 *
 * Each webhook that a log calls for has a position, which never changes. The match's `progress`
 * hash holds one progress_state_t for its own webhook, one for the deployment's in fields that
 * begin "deployment:", and one for each Discord channel in fields that begin "channel:NUMBER:". The
 * shard's `failing` set lists the matches that have a failure. */
#pragma once

#include "common/base/arena.h"
#include "common/match/channels.h"
#include "common/store/store.h"

/* The webhooks that follow from entry N, counted from 0, have the positions from N times this. */
enum { POSITIONS_PER_ENTRY = 100 };

/* The first two webhooks are a platform's. Their failures are kept, for it to list and redeliver.
 */
enum { PLATFORM_WEBHOOKS = WEBHOOK_OF_CHANNEL };

/* A webhook that its receiver has not taken. It has been given up if it lies before `next`. */
typedef struct {
    int64_t position;
    int64_t attempts;
    int64_t at_ms; /* Of the last attempt. */
    char *type;
    char *error;
} failure_t;

typedef struct {
    /* The deployment's webhook follows a match from the first commit that had news for it. */
    bool is_followed;
    int64_t next;     /* The first position that is yet to be dealt with. */
    int64_t sent;     /* Below this, `next` has been before, so only failures are sent again. */
    int64_t failures; /* In a row, of the webhook at `next`. */
    int64_t wait_ms; /* Nobody may send until then: a sender's lease, or a pause after a failure. */
    int64_t since_ms;  /* When that was set. */
    bool is_gone;      /* The receiver wants no more. */
    bool has_skipped;  /* The last that was dealt with was given up. */
    failure_t *failed; /* By position. */
    size_t n_failed;
} progress_state_t;

/* Both read the hash for progress_parse(): all of it, or what one webhook needs. */
void progress_fetch(store_t *store, const char *id, redis_done_fn *done, void *context);
void progress_fetch_one(store_t *store, const char *id, webhook_number_t webhook,
                        redis_done_fn *done, void *context);
progress_state_t progress_parse(const redisReply *hash, webhook_number_t webhook, arena_t *arena);

/* The `webhook-id` header. */
char *progress_webhook_id(const char *id, webhook_number_t webhook, int64_t position,
                          arena_t *arena);

typedef struct {
    int64_t expected_next;
    bool holds_lease; /* Without it, nothing moves until the stored wait is over. */

    int64_t next;
    int64_t failures;
    bool is_gone;
    bool has_skipped;
    int64_t wait_ms; /* From now. */
    bool is_lease;   /* The wait is the caller's lease, which a redelivery must not cut short. */
    const failure_t *failure; /* One to store, */
    const failure_t *mended;  /* or else one to remove; both may be NULL. */
} progress_move_t;

/* The reply is "moved", or "lost" if somebody else has moved it or the match is gone. */
void progress_move(store_t *store, const char *id, webhook_number_t webhook,
                   const progress_move_t *move, redis_done_fn *done, void *context);

/* Has a platform's webhooks go back to their first failure, at once. The reply is the number of
 * failures, or "unknown" if there is no such match. */
void progress_redeliver(store_t *store, const char *id, redis_done_fn *done, void *context);

/* The reply is the first ids after `after`, which may be "", of a shard's matches with a failure.
 */
void progress_list_failing(store_t *store, unsigned shard, const char *after, size_t limit,
                           redis_done_fn *done, void *context);
