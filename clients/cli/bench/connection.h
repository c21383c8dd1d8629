/* One WebSocket to a gateway. */
#pragma once

#include <uv.h>

#include "clients/cli/bench/reply.h"
#include "common/base/message.h"
#include "common/http/websocket.h"

enum { NETWORK_READ_SIZE = 64 * 1024 };

/* What all connections share. Set the first four fields, and zero the rest. */
typedef struct {
    uv_loop_t *loop;
    struct sockaddr_storage address;
    const char *host; /* With its port, for the Host header. */
    bool is_json;
    uint64_t bytes_received;
    size_t open_count; /* Connections that have not finished closing. */
    bool has_failed;
    problem_t failure; /* The first. */
    buffer_t payload;
    buffer_t frame;
    uint8_t input[NETWORK_READ_SIZE];
} network_t;

/* Marks the run as failed. Only the first message is kept. */
void network_fail(network_t *network, const char *format, ...) PRINTF_LIKE(2, 3);

void network_fini(network_t *network);

/* It is embedded in its owner, which must not be freed until the network's `open_count` is 0. */
typedef struct {
    network_t *network;
    bench_view_t *view; /* What its watch keeps up to date; NULL if it creates matches. */
    void (*on_open)(void *context);
    reply_fn *on_reply;
    void *context;

    uv_tcp_t tcp;
    uv_connect_t connecting;
    websocket_reader_t reader;
    buffer_t partial;
    uint64_t heard_ms;
    bool is_started;
    bool is_upgraded;
    bool is_leaving;
} connection_t;

/* Set the first five fields, and zero the rest. If the connection breaks, the network fails. */
void connection_open(connection_t *connection);

/* Sends one call, such as "hap.v1.HuntService/SubmitOrder". As in the SDK, each call brings its
 * token, and each but the watch has a timeout. */
void connection_call(connection_t *connection, const char *token, uint32_t id, const char *method,
                     const ProtobufCMessage *request);

/* Sends an empty frame, by which the SDK checks a link that has brought nothing for a while. Does
 * nothing unless the connection is open, and has been that quiet. */
void connection_ping_if_quiet(connection_t *connection, uint64_t quiet_ms);

/* Sends a close frame, and closes the socket once the gateway has answered it. */
void connection_close(connection_t *connection);

/* Closes at once, in whatever state. */
void connection_abort(connection_t *connection);
