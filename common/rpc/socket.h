/* A ZeroMQ socket on the loop. ZeroMQ's descriptor only signals that something changed, and any
 * call on the socket can use that signal up. So every send is followed by a check for input before
 * the loop sleeps. */
#pragma once

#include "common/base/buffer.h"
#include "common/runtime/loop.h"

/* How soon to try again after STATUS_RESOURCE_EXHAUSTED: a ROUTER cannot say which peer has room.
 */
enum { RPC_SOCKET_RETRY_MS = 5 };

typedef struct rpc_socket rpc_socket_t;

/* The parts of one message, lent for the call. It may destroy the socket. */
typedef void rpc_receive_fn(void *context, const bytes_t *parts, size_t count);

/* A ZeroMQ context. End it with rpc_context_destroy(), after its sockets. */
void *rpc_context_new(void);
void rpc_context_destroy(void **zmq);

/* NULL if the process is out of descriptors. */
rpc_socket_t *rpc_socket_new(loop_t *loop, void *zmq, int type, rpc_receive_fn *receive,
                             void *context);
void rpc_socket_destroy(rpc_socket_t **socket);

/* For options, binding and connecting. Use it only in the iteration that made the socket. */
void *rpc_socket_handle(rpc_socket_t *socket);
void rpc_socket_set(rpc_socket_t *socket, int option, int value);

/* Passes the messages that have arrived to the callback now, instead of on the next poll. */
void rpc_socket_receive_now(rpc_socket_t *socket);

/* Never blocks. STATUS_RESOURCE_EXHAUSTED: no room yet. STATUS_UNAVAILABLE: the peer is gone. */
status_t rpc_socket_send(rpc_socket_t *socket, const bytes_t *parts, size_t count);

/* Sends the frame, to the peer `to` if the socket is a ROUTER, and empties it on success. Either
 * way its bytes may move. */
status_t rpc_socket_send_frame(rpc_socket_t *socket, bytes_t to, buffer_t *frame);
