/* What the services that read and write matches share. A worker keeps recent matches in a cache,
 * and handles each one's calls in transactions: apply what has queued up, add what has fallen due,
 * store it all in one commit, and only then answer and tell the watchers.
 *
 * A match has one writer: the service that owns its phase. A command that reaches another worker is
 * forwarded there. The commit also checks the stored version, so a second writer does no harm.
 *
 * Callbacks come exactly once, never from within the call, and their results are lent. */
#pragma once

#include "common/record/replay.h"
#include "common/service/service.h"
#include "common/store/store.h"

enum {
    /* Calls that wait for one match. The crowd's are counted apart, and all matches' crowds
     * together leave half of the service's room for calls to the players. */
    WORKER_WAITING_MAX = 2048,
    WORKER_CROWD_WAITING_MAX = 8192,
    WORKER_CROWDS_WAITING_MAX = RPC_CALLS_MAX / 2,

    WORKER_WATCHERS_MAX = 10000, /* Streams on one match. */
    WORKER_SPECTATORS_MAX = 5000,
    WORKER_TRIES_MAX = 100, /* Commits that the store turns down before a call fails. */

    /* What is derived from a match may be written for this long after it was read. A process that
     * was frozen for longer could otherwise bring back a match that has since expired. */
    DERIVED_FRESH_MS = 20000,
};

typedef struct worker worker_t;

/* It serves WorkerService, every command, and every call that is routed by its match. */
worker_t *worker_new(service_t *service);

/* From the service's `stop`. Local calls that are left get STATUS_UNAVAILABLE. */
void worker_destroy(worker_t **pointer);

/* Whether no transaction is under way. */
bool worker_is_idle(const worker_t *worker);

const keys_t *worker_keys(const worker_t *worker);

/* Answers a command or a read of a match, for a handler that has checks of its own to make first.
 */
void worker_take_call(worker_t *worker, rpc_call_t *call);

/* The same for a command, but if it succeeds, `then` must answer the call. `reply` lasts as long as
 * the call. */
typedef void worker_then_fn(rpc_call_t *call, bytes_t reply);
void worker_take_call_then(worker_t *worker, rpc_call_t *call, worker_then_fn *then);

/* The id that CreateMatch gives to this caller's request. */
MUST_CHECK status_t worker_match_id(const worker_t *worker, const rpc_caller_t *caller,
                                    const Hap__V1__CreateMatchRequest *request,
                                    char id[MATCH_ID_SIZE], problem_t *problem);

typedef struct {
    status_t status;
    const problem_t *problem; /* Unless STATUS_OK. */
    bytes_t reply;            /* From worker_call(): the encoded response. */

    /* From worker_inspect(): the match as it is stored. */
    const match_t *match;
    entries_t entries;
    uint32_t record_format; /* The newest among its records. */
    store_version_t version;
    arena_t *arena; /* Scratch, for the callback's time. */
} worker_result_t;

typedef void worker_done_fn(void *context, const worker_result_t *result);

/* A command or a read, CreateMatch included, as if `caller` had sent it. Both are copied. It is
 * run here, and never forwarded. */
void worker_call(worker_t *worker, const rpc_caller_t *caller, const ProtobufCMessage *request,
                 worker_done_fn *done, void *context);

/* Shows a match, secrets and all; with `wants_entries`, its log too. */
void worker_inspect(worker_t *worker, const char *id, bool wants_entries, worker_done_fn *done,
                    void *context);

/* Says that a match's log has probably moved on, so that the next call about it reads what is new
 * at once, and does not first find out by a conflict. */
void worker_expect_change(worker_t *worker, const char *id);

/* Only from worker_inspect()'s callback, once it has been shown the match: the service will not
 * need that match again soon, so its copy leaves the cache unless something else is using it. */
void worker_drop_copy(worker_t *worker, const char *id);

/* What the store counts a match as. It must exist. */
static inline store_stage_t worker_stage_of(const match_t *match) {
    return (store_stage_t){match->game->name, match->phase->name, match->has_started,
                           match_is_over(match)};
}

/* Tells the service that has a match's watchers that its log has changed. */
void worker_announce(worker_t *worker, const char *id);
