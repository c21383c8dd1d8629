/* Takes other services' calls. Whatever is sent to one peer in an iteration of the loop goes in one
 * frame. No function here runs a callback before it returns, except rpc_server_destroy(). */
#pragma once

#include <stdbool.h>

#include "common/base/arena.h"
#include "common/base/buffer.h"
#include "common/base/refusal.h"
#include "common/rpc/method.h"
#include "common/runtime/loop.h"

typedef struct rpc_server rpc_server_t;
typedef struct rpc_stream rpc_stream_t;

/* A call in progress. Its handler must, at once or later, pass it to exactly one of rpc_reply(),
 * rpc_reply_bytes(), rpc_refuse() and rpc_stream_accept(), which free it and all that it points to.
 * It stays valid until then, even if the client has gone. */
typedef struct {
    arena_t arena; /* For the handler too, such as for the response. */
    rpc_method_t method;
    const rpc_caller_t *caller; /* Never NULL. */
    void *request;              /* Of the method's input type. */
    bytes_t body;               /* The request as it was encoded. */
    const char *match_id;       /* For logs; may be "". */
    const char *request_id;     /* For logs; may be "". */
    const char *traceparent;    /* For logs, and to pass on; may be "". */
    int64_t made_ms; /* By loop_now_ms(): when the client made it, however long it was held up. */
    int64_t deadline_ms; /* By loop_now_ms(). */
    list_t link;         /* For the handler, to queue the call; unlinked when it ends. */
    void *data;          /* For the handler. */
} rpc_call_t;

typedef void rpc_handler_fn(rpc_call_t *call, void *context);

typedef struct {
    const char *copy_id;
    const char *host;
    int port;           /* 0 takes a free one. */
    const char *secret; /* Admits only clients that have it, by CURVE. NULL for plain text. */
} rpc_server_options_t;

MUST_CHECK status_t rpc_server_new(loop_t *loop, const rpc_server_options_t *options,
                                   rpc_server_t **server, problem_t *problem);

/* Cancels the streams, and frees the calls that handlers still hold. */
void rpc_server_destroy(rpc_server_t **server);

int rpc_server_port(const rpc_server_t *server);

/* A later handler for a method replaces an earlier one. */
void rpc_server_handle(rpc_server_t *server, rpc_method_t method, rpc_handler_fn *handler,
                       void *context);

/* One handler for each method of the service. */
void rpc_server_handle_service(rpc_server_t *server, const ProtobufCServiceDescriptor *service,
                               rpc_handler_fn *handler, void *context);

/* Sees each call that succeeds, even if its client has gone. `response` is NULL if it is empty, or
 * was given as bytes. */
typedef void rpc_success_fn(const rpc_call_t *call, const ProtobufCMessage *response);
void rpc_server_on_success(rpc_server_t *server, rpc_success_fn *on_success);

/* Sends clients to other copies, and ends the streams. Calls in progress go on. */
void rpc_server_drain(rpc_server_t *server);

/* Whether every call has ended and its answer has been sent. */
bool rpc_server_is_idle(const rpc_server_t *server);

/* `response` is of the method's output type; NULL stands for an empty one. */
void rpc_reply(rpc_call_t *call, const ProtobufCMessage *response);
void rpc_reply_bytes(rpc_call_t *call, bytes_t response);

/* Also refuses a stream. */
void rpc_refuse(rpc_call_t *call, status_t status, const problem_t *problem);

/* The stream is over, and is freed when this returns: the client cancelled it, is gone or reads too
 * slowly, or the server is stopping. Do not use the stream, even here. */
typedef void rpc_cancel_fn(void *context);

/* Turns a call of a streaming method into its stream, which lasts until rpc_stream_end() or
 * `on_cancel`. */
rpc_stream_t *rpc_stream_accept(rpc_call_t *call, rpc_cancel_fn *on_cancel, void *context);

void rpc_stream_send(rpc_stream_t *stream, bytes_t message);

/* Whether the client has asked the stream to wait for its reader. */
bool rpc_stream_is_paused(const rpc_stream_t *stream);

/* Frees the stream; its `on_cancel` is not called. `problem` may be NULL. */
void rpc_stream_end(rpc_stream_t *stream, status_t status, const problem_t *problem);

/* --- Bulk output ---------------------------------------------------------------------------- */

typedef enum { RPC_PRIORITY_FIRST, RPC_PRIORITY_SECOND, RPC_PRIORITY_COUNT } rpc_priority_t;

/* A place in the queue of those who have much to send to one client. It lives inside its owner,
 * which calls list_init() on `link` first, and list_remove() before it ends its call or stream. */
typedef struct rpc_turn {
    list_t link;
    rpc_priority_t priority;
    void (*run)(struct rpc_turn *turn);
} rpc_turn_t;

/* True if one message may be sent now without holding up the client's other calls. Otherwise the
 * turn's `run` is called later, and should ask again. A stream also waits while it is paused, and
 * gets no further turn once it is cancelled. */
bool rpc_call_take_turn(rpc_call_t *call, rpc_turn_t *turn);
bool rpc_stream_take_turn(rpc_stream_t *stream, rpc_turn_t *turn);
