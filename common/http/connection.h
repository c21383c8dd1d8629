/* What the parts of the server share. Private to common/http. */
#pragma once

#include <assert.h>

#include "common/http/server.h"

enum { READ_BUFFER_SIZE = 64 * 1024 };

/* How much may wait for one stream or WebSocket. */
enum { OUTPUT_SIZE_MAX = 16 << 20 };

typedef enum {
    STATE_READING,   /* A request is awaited. */
    STATE_ANSWERING, /* The handler has a request. */
    STATE_STREAMING,
    STATE_SOCKET,
    STATE_HTTP2,   /* Its owner is its HTTP/2 session. */
    STATE_CLOSING, /* The last output is on its way. */
    /* The output is sent. Input is read and dropped until the client closes, since closing with
     * unread input resets the connection, and the client could lose the output. */
    STATE_LINGERING,
    STATE_DEAD, /* libuv is closing the handle. */
} connection_state_t;

/* Every exchange waits in one queue. A queue has one time limit, so it is in order of expiry, and
 * one timer serves them all. */
typedef enum {
    QUEUE_SLOW,  /* The client owes input, or has not taken its output. */
    QUEUE_IDLE,  /* Between requests. */
    QUEUE_QUIET, /* The client is waiting for the server. */
    QUEUE_COUNT
} queue_t;

struct http_server {
    uv_tcp_t listener;
    loop_t *loop;
    http_options_t options;
    http_stats_t stats;
    list_t queues[QUEUE_COUNT];
    list_t dead; /* Connections that libuv is closing. */
    alarm_t *sweep;
    flush_t report;
    size_t handles; /* libuv handles still open; the last to close frees the server. */
    uint16_t port;
    bool is_draining;
    bool is_destroyed;
    uint8_t read_buffer[READ_BUFFER_SIZE];
};

/* What a connection and an HTTP/2 stream have in common, so that the same limits hold for both. */
struct http_exchange {
    const http_events_t *events;
    void *owner;
    list_t link;
    int64_t queued_ms;
    uint32_t held_size; /* Its share of the server's buffered_size. */
    uint8_t queue;
    bool is_http2_stream;
    bool is_head;
    bool is_backed_up;
};

typedef struct {
    http_exchange_t exchange;
    uv_tcp_t tcp;
    http_server_t *server;
    flush_t flush;
    http_reader_t *reader;
    websocket_reader_t frames;
    buffer_t input;   /* Received, and not yet used. */
    buffer_t output;  /* Written in this iteration, or while `write` is under way. */
    buffer_t message; /* The WebSocket message that follows `output`. */
    struct write *write;
    uint8_t state;
    uint8_t message_kind;
    uint8_t pipelined;
    bool is_socket : 1;
    /* It has sent a request or HTTP/2's settings, or its WebSocket is admitted. */
    bool is_trusted : 1;
    bool keep_alive : 1;
    bool is_http_1_0 : 1;
    bool input_ended : 1;
    bool must_linger : 1; /* Even while the server drains. */
} http_connection_t;

/* For an exchange that is no HTTP/2 stream. */
static inline http_connection_t *connection_of(const http_exchange_t *exchange) {
    assert(!exchange->is_http2_stream);
    return CONTAINER_OF(exchange, http_connection_t, exchange);
}

/* server.c */
void server_enqueue(http_server_t *server, http_exchange_t *exchange, queue_t queue);
void server_count_held(http_server_t *server, http_exchange_t *exchange, size_t size);
void server_report(http_server_t *server);
void server_shed_memory(http_server_t *server);
void server_handle_closed(http_server_t *server);

/* connection.c */
http_connection_t *connection_accept(http_server_t *server);

/* Where to append output; it is sent at the end of this iteration of the loop. */
buffer_t *connection_output(http_connection_t *connection);

/* Frames the gathered WebSocket message, so that something else can follow it. */
void connection_end_message(http_connection_t *connection);

/* Closes once the output is sent, without notifying the owner. */
void connection_finish(http_connection_t *connection);

/* Closes now. The owner is notified when libuv has closed the handle. */
void connection_drop(http_connection_t *connection);

/* Whether the client has taken output since this was last asked. */
bool connection_took_output(http_connection_t *connection);

/* http1.c and upgrade.c. Each uses what it can of the input, and returns how much that was. */
size_t http1_read(http_connection_t *connection, bytes_t input);
size_t upgrade_read(http_connection_t *connection, uint8_t *input, size_t size);

/* http1.c: the functions of server.h, for HTTP/1.1. */
void http1_respond(http_connection_t *connection, const http_response_t *response);
void http1_stream_begin(http_connection_t *connection, const http_response_t *head);
void http1_stream_write(http_connection_t *connection, bytes_t piece);
void http1_stream_end(http_connection_t *connection);

/* exchange.c. Answers with an error in the Connect protocol's form, and closes an HTTP/1.1
 * connection. */
void exchange_refuse(http_exchange_t *exchange, unsigned http_status, status_t status,
                     const char *headers, const problem_t *problem);
void exchange_refuse_big_head(http_exchange_t *exchange);
void exchange_refuse_slow(http_exchange_t *exchange);

/* Tells the owner, if there still is one, that the exchange is gone. */
void exchange_notify_closed(http_exchange_t *exchange);

/* Tells the owner, if that has changed. */
void exchange_set_backed_up(http_exchange_t *exchange, bool is_backed_up);

/* Tells the owner, and closes the socket. A reason has at most 123 bytes. */
void upgrade_refuse(http_connection_t *connection, websocket_code_t code, const char *reason);
