/* What the four services that write matches share. A worker keeps recent matches in memory and
 * handles each one's calls in turns: apply what has queued up, add what has fallen due, store it
 * all in one commit, and only then answer and tell the watchers. The commit checks the stored
 * version, so any number of workers may hold the same match.
 *
 * Callbacks come exactly once, never from within the call, and their results are lent. */
#pragma once

#include "common/match/match.h"
#include "common/service/service.h"
#include "common/store/store.h"

enum {
    WORKER_WAITING_MAX = 2048,   /* Calls queued for one match; more get RESOURCE_EXHAUSTED. */
    WORKER_WATCHERS_MAX = 10000, /* Streams on one match. */
};

typedef struct worker worker_t;

/* Serves WorkerService from the start. */
worker_t *worker_new(service_t *service);

/* From the service's `stop`. Local calls that are left get STATUS_UNAVAILABLE. */
void worker_destroy(worker_t **pointer);

/* Whether no turn is under way. */
bool worker_is_idle(const worker_t *worker);

const keys_t *worker_keys(const worker_t *worker);

/* Answers a hap.v1 method, or all of a service's, that the match layer implements. */
void worker_serve(worker_t *worker, rpc_method_t method);
void worker_serve_service(worker_t *worker, const ProtobufCServiceDescriptor *service);

/* TableService and HostService, whose calls the gateway sends to the service that they concern. */
void worker_serve_table(worker_t *worker);

/* Those and MatchService, for the service that a game belongs to. */
void worker_serve_game(worker_t *worker);

/* Answers one such call, for a handler that has checks of its own to make first. */
void worker_take_call(worker_t *worker, rpc_call_t *call);

/* The id that CreateMatch gives to this caller's request. */
MUST_CHECK status_t worker_match_id(const worker_t *worker, const rpc_caller_t *caller,
                                    const Hap__V1__CreateMatchRequest *request,
                                    char id[MATCH_ID_SIZE], problem_t *problem);

typedef struct {
    status_t status;
    const char *problem; /* Unless STATUS_OK. */
    bytes_t reply;       /* From worker_call(): the encoded response. */

    /* From worker_inspect(): the match as it is stored. */
    const match_t *match;
    Hap__V1__Entry **log;
    size_t log_count;
    store_version_t version;
    arena_t *arena; /* Scratch, for the callback's time. */
} worker_result_t;

typedef void worker_done_fn(void *context, const worker_result_t *result);

/* A command or a read, CreateMatch included, as if `caller` had sent it. Both are copied. */
void worker_call(worker_t *worker, const rpc_caller_t *caller, const ProtobufCMessage *request,
                 worker_done_fn *done, void *context);

/* Shows a match, secrets and all; with `wants_log`, its entries too. */
void worker_inspect(worker_t *worker, const char *id, bool wants_log, worker_done_fn *done,
                    void *context);

/* Changes `seen->log` in place, and says whether it did. It may be run more than once. */
typedef bool worker_edit_fn(void *context, const worker_result_t *seen);

/* Replaces a match's log by an edited one, which must still replay. */
void worker_rewrite(worker_t *worker, const char *id, worker_edit_fn *edit, worker_done_fn *done,
                    void *context);
