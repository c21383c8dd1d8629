/* A client of a standalone Redis or of a Redis Cluster, which it tells apart by itself, or of the
 * primary that Sentinels name. The calls of one iteration of the loop go out in one write. It
 * connects and reconnects in the background; while Redis is unreachable, calls fail at once.
 *
 * Callers write every key as "hap:...". Under a namespace the client stores it as
 * "NAMESPACE:hap:...", so only a caller of SCAN needs to know of namespaces. */
#pragma once

#include <hiredis/hiredis.h>
#include <stdbool.h>

#include "common/base/buffer.h"
#include "common/runtime/loop.h"
#include "common/store/redis_url.h"

enum {
    REDIS_PENDING_MAX = 65536, /* Unanswered calls; more get STATUS_UNAVAILABLE. */
    REDIS_SILENCE_MS = 2000,   /* A node that owes an answer and is silent this long is dropped. */
    REDIS_REPLICA_WAIT_MS = 1000,
    REDIS_NODES_MAX = 256,
};

typedef struct redis redis_t;

/* Lua functions, loaded on any primary that lacks them. The build turns each NAME.lua in a
 * library's folder into `const char NAME_lua[]`:
 *
 *     extern const char listing_lua[];
 *     static redis_library_t library = {.source = listing_lua};
 *
 * The file calls register('name', function(keys, args) ... end, {flags}), and may call now_ms().
 * Names get a hash of the source, so two releases can share a Redis. A function must be given every
 * key that it touches. */
typedef struct {
    const char *source;
    char hash[17]; /* Filled in at the first call. */
} redis_library_t;

typedef struct {
    redis_library_t *library; /* NULL for a plain command. */
    const char *name;         /* Of the command or the function. */
    const bytes_t *arguments; /* Keys first. The first key picks the cluster's node. */
    size_t count;
    size_t key_count;
    bool is_durable; /* Waits for the replicas, if any are asked for. Needs a key. */
} redis_call_t;

typedef struct {
    /* STATUS_UNAVAILABLE: a write may or may not have happened. Redis is away, the replicas did not
     * confirm, or a durable function failed halfway. After any other failure a durable call has
     * written nothing. STATUS_RESOURCE_EXHAUSTED: Redis's memory or disk is full. STATUS_DATA_LOSS:
     * a key has the wrong type. STATUS_INTERNAL: any other error reply. */
    status_t status;
    const problem_t *problem; /* Unless STATUS_OK. */
    const redisReply *reply;  /* If STATUS_OK. */
} redis_result_t;

/* Called exactly once, and never from within the call that it answers. The result is lent. */
typedef void redis_done_fn(void *context, const redis_result_t *result);

redis_t *redis_new(loop_t *loop, const redis_url_t *url, int wait_replicas);

/* Fails what is pending with STATUS_UNAVAILABLE, and runs those callbacks before it returns. Not to
 * be called from such a callback. The loop must run once more to release the handles. */
void redis_destroy(redis_t **redis);

/* Copies the call. `done` may be NULL. */
void redis_call(redis_t *redis, const redis_call_t *call, redis_done_fn *done, void *context);

/* A plain command of C strings, ended by NULL, whose first argument, if any, is its key:
 * redis_command(redis, done, context, "HGET", key, field, NULL). */
void redis_command(redis_t *redis, redis_done_fn *done, void *context, const char *name, ...)
    __attribute__((sentinel));

/* For commands without a key, such as SCAN: fills in one slot of each primary, and returns how
 * many. Of use once the client is ready. */
size_t redis_primary_slots(const redis_t *redis, uint16_t slots[REDIS_NODES_MAX]);
void redis_call_slot(redis_t *redis, uint16_t slot, const redis_call_t *request,
                     redis_done_fn *done, void *context);

/* Whether one call may name keys of different slots, as it may on a Redis that is no cluster.
 * Behind a proxy that hides a cluster, the first such call fails, and this is false from then on.
 */
bool redis_spans_slots(const redis_t *redis);

/* Whether durable calls wait for any replica. */
bool redis_waits_for_replicas(const redis_t *redis);

/* What the client puts before each key: "NAMESPACE:", or "". It does not touch patterns or replies,
 * so put this before SCAN's pattern, and skip it in the keys that come back. */
const char *redis_key_prefix(const redis_t *redis);

typedef struct {
    const char *name;        /* "HOST:PORT", or a socket's path. */
    uint16_t slot;           /* One that it serves, for redis_call_slot(). */
    bool is_up;              /* It answers. */
    const char *reason;      /* Why it does not. NULL if it is up, and during the first attempt. */
    bool is_refusing_writes; /* As when its memory or its disk is full. */
} redis_primary_t;

/* Lists each primary and whether it answers, and returns how many there are. Until the client is
 * ready that is only the node in the URL. The texts last until the loop runs again. A call to a
 * primary waits for the first attempt to connect, so after one the primary is up or has a reason.
 */
size_t redis_primaries(const redis_t *redis, redis_primary_t primaries[REDIS_NODES_MAX]);

/* Whether a connection is up. */
bool redis_is_ready(const redis_t *redis);

static inline bytes_t redis_reply_bytes(const redisReply *reply) {
    return (bytes_t){(const uint8_t *)reply->str, reply->len};
}
