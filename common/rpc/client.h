/* Calls other services. Of a service's copies that answer, it picks one by rendezvous hash, so that
 * every client sends a match's calls to the same copy. Whatever is sent to one copy in an iteration
 * of the loop goes in one frame. No function here runs a callback before it returns. */
#pragma once

#include <stdbool.h>

#include "common/base/buffer.h"
#include "common/base/refusal.h"
#include "common/base/service_kind.h"
#include "common/rpc/method.h"
#include "common/runtime/loop.h"

typedef struct rpc_client rpc_client_t;

/* Names a call or a stream. Never 0, and never used twice. */
typedef uint64_t rpc_id_t;

/* Everything is copied. Only `to` and `method` are required. */
typedef struct {
    service_kind_t to;
    rpc_method_t method;
    const ProtobufCMessage *message; /* The request; the result is then unpacked too. */
    bytes_t body;                    /* Or the encoded request; the result then stays encoded. */
    const rpc_caller_t *caller;
    const char *match_id; /* Picks the copy, and goes into logs. */
    const char *key;      /* Picks the copy instead. With neither, calls spread evenly. */
    const char *request_id;
    const char *traceparent; /* Of the call that this one serves. */
    int64_t timeout_ms;      /* 0 for RPC_TIMEOUT_MS. A stream has no deadline once it is sent. */
    int64_t batch_ms; /* How long it may wait for others, if they are coming: see batching.h. */
} rpc_request_t;

/* Lent for the callback only. */
typedef struct {
    status_t status;
    const problem_t *problem; /* Unless STATUS_OK. From an earlier release it has no key. */
    bytes_t body;
    void *message; /* On success, if the request was a `message`: of the method's output type. */
    bool is_end;   /* False only for a stream's messages. */
} rpc_result_t;

static inline rpc_result_t rpc_failure(status_t status, const problem_t *problem) {
    return (rpc_result_t){status, problem, .is_end = true};
}

typedef void rpc_result_fn(const rpc_result_t *result, void *context);

typedef struct {
    service_kind_t kind;
    const char *id;
    const char *address; /* "tcp://HOST:PORT", or "curve://HOST:PORT" if it wants CURVE. */
} rpc_copy_t;

/* `secret` gives the keys for CURVE. */
rpc_client_t *rpc_client_new(loop_t *loop, const char *secret);

/* Ends everything in progress, and whatever is started later, with STATUS_UNAVAILABLE. */
void rpc_client_close(rpc_client_t *client);

/* Cancels whatever is in progress. Not from a callback. */
void rpc_client_destroy(rpc_client_t **client);

/* Replaces the known copies of all services. A new one is used once it has answered. */
void rpc_client_set_copies(rpc_client_t *client, const rpc_copy_t *copies, size_t count);

/* Runs `on_loss` when a copy dies or starts to stop, so that its successor can be looked for. */
void rpc_client_on_loss(rpc_client_t *client, void (*on_loss)(void *context), void *context);

/* How many copies of the service answer. */
size_t rpc_client_live_count(const rpc_client_t *client, service_kind_t kind);

/* Whether no unary call is in progress. */
bool rpc_client_is_idle(const rpc_client_t *client);

/* Runs `done` once, unless it is NULL or the call is cancelled. When its copy dies, freezes or
 * stops, the call is sent again to another, so it must be safe to repeat. A handler's own failure
 * is never retried. With no copy to send to for 2 s, the result is STATUS_UNAVAILABLE. */
rpc_id_t rpc_call(rpc_client_t *client, const rpc_request_t *request, rpc_result_fn *done,
                  void *context);

/* Runs `on_result` for each message, and once more with `is_end`, unless it is cancelled. The
 * stream ends with STATUS_UNAVAILABLE when its copy is lost or another becomes the best for its
 * key: open it again, from where it had got to. An open stream holds about 150 bytes at each end.
 */
rpc_id_t rpc_open(rpc_client_t *client, const rpc_request_t *request, rpc_result_fn *on_result,
                  void *context);

/* Asks the server to hold a stream's messages back, or to go on. Those on their way still arrive.
 * Does nothing for a stream that has not reached a copy. */
void rpc_pause(rpc_client_t *client, rpc_id_t id, bool is_paused);

/* No callback follows. Does nothing for 0, or for what has ended. */
void rpc_cancel(rpc_client_t *client, rpc_id_t id);
