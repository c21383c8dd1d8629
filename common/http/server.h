/* An HTTP/1.1, HTTP/2 and WebSocket server on the event loop. What is written to a connection is
 * buffered, and sent once at the end of the loop's iteration. An idle connection holds no timer,
 * and unless it is HTTP/2 no buffer. */
#pragma once

#include <sys/socket.h>

#include "common/http/request.h"
#include "common/http/websocket.h"
#include "common/runtime/loop.h"

typedef struct http_server http_server_t;

/* A request with its response, or the WebSocket that they became. It has an HTTP/1.1 connection to
 * itself, or is one stream of an HTTP/2 connection. */
typedef struct http_exchange http_exchange_t;

/* Must lead to http_respond(), http_stream_end() or http_upgrade(). A handler that returns before
 * then calls http_hold(). The request is lent for the call. */
typedef void http_handler_t(http_exchange_t *exchange, const http_request_t *request,
                            void *context);

typedef struct {
    size_t connections;
    size_t sockets; /* Those of the connections that are WebSockets. */
    size_t buffered_size;
    uint64_t refused; /* For the limit on connections. */
    uint64_t dropped; /* Connections and HTTP/2 streams, for being slow or over a limit. */
} http_stats_t;

/* A limit of 0 takes its default. */
typedef struct {
    const char *host; /* An IPv4 or IPv6 address. */
    uint16_t port;    /* 0 for any that is free. */
    bool reuse_port;  /* Lets several processes share the port. */
    http_handler_t *handle;
    void *context;
    /* Optional, and only for HTTP/2. Whether this request is handled as soon as its headers have
     * come, with its body following through the event `body`. */
    bool (*is_duplex)(const http_request_t *request);
    /* Optional. Called at the end of an iteration in which the statistics changed. */
    void (*report)(const http_stats_t *stats, void *context);
    size_t body_size_max;         /* Of a request or a WebSocket message; 64 KiB. */
    size_t connections_max;       /* 100. */
    size_t buffered_size_max;     /* Unread and unsent, for all clients; 64 MiB. */
    uint32_t slow_client_seconds; /* To send a whole request, or to take some output; 10. */
    uint32_t idle_seconds;        /* Between requests; 75. */
    uint32_t keepalive_seconds;   /* How often `idle` is called for a silent stream; 25. */
} http_options_t;

MUST_CHECK status_t http_server_new(loop_t *loop, const http_options_t *options,
                                    http_server_t **server, problem_t *problem);

/* Closes every connection. The memory is released as the loop runs on. */
void http_server_destroy(http_server_t **server);

uint16_t http_server_port(const http_server_t *server);
const http_stats_t *http_server_stats(const http_server_t *server);

/* Stops listening, and closes each connection once it has no response under way. */
void http_server_drain(http_server_t *server);

typedef struct {
    unsigned status;
    const char *content_type; /* May be NULL. */
    const char *headers;      /* Whole lines, each ending in CRLF; may be NULL. */
    bytes_t body;
    /* The body outlives the server. HTTP/2 then needs no copy of it, of which one packet could
     * otherwise ask for thousands. */
    bool is_body_lasting;
} http_response_t;

/* Callbacks for the owner of a response under way, or of a WebSocket. None is called from inside
 * another function of this file, except http_server_destroy(). */
typedef struct {
    /* The exchange is gone, and must not be used again. */
    void (*closed)(void *owner);
    /* Nothing was written for a while. May be NULL. */
    void (*idle)(void *owner);
    /* A whole WebSocket message, lent for the call. */
    void (*message)(void *owner, websocket_kind_t kind, bytes_t payload);
    /* Output has begun to wait for the client, or has all been taken. It must write
     * nothing. May be NULL. */
    void (*backed_up)(void *owner, bool is_backed_up);
    /* The next piece of a duplex request's body, lent for the call. The last is empty. */
    void (*body)(void *owner, bytes_t piece, bool is_last);
} http_events_t;

/* Keeps the exchange for an answer that comes later. The hold ends with the response. */
void http_hold(http_exchange_t *exchange, const http_events_t *events, void *owner);

/* Sends a whole response. The exchange must not be used again. */
void http_respond(http_exchange_t *exchange, const http_response_t *response);

/* A response in pieces. After its end the exchange must not be used again. `trailers` are lines
 * like a response's headers, or NULL, and are sent only over HTTP/2. */
void http_stream_begin(http_exchange_t *exchange, const http_response_t *head);
bool http_stream_has_begun(const http_exchange_t *exchange);
void http_stream_write(http_exchange_t *exchange, bytes_t piece);
void http_stream_end(http_exchange_t *exchange, const char *trailers);

/* Refuses a lasting response if its HTTP/2 connection has nearly all the streams that it may have.
 * At that limit a client would hold back all further requests, and tell nobody why. */
MUST_CHECK status_t http_check_room_for_stream(const http_exchange_t *exchange, problem_t *problem);

/* Answers a WebSocket handshake. If the request is none, it answers with an error and returns
 * false. The socket counts as a slow client until http_socket_admit(). */
bool http_upgrade(http_exchange_t *exchange, const http_request_t *request,
                  const http_events_t *events, void *owner);
void http_socket_admit(http_exchange_t *exchange);

/* The WebSocket message that will be sent at the end of this iteration. Append to it at once. It
 * may already hold what earlier callers appended. */
buffer_t *http_socket_message(http_exchange_t *exchange, websocket_kind_t kind);

/* What `backed_up` was last told. */
bool http_is_backed_up(const http_exchange_t *exchange);

/* Whether this much more may be written to a WebSocket without its being dropped. */
bool http_has_room(const http_exchange_t *exchange, size_t size);

/* Sends what is buffered, then closes. No callback follows, and the exchange must not be used
 * again. */
void http_socket_close(http_exchange_t *exchange, websocket_code_t code);

/* The other end's address; false if it is gone. */
bool http_peer_address(const http_exchange_t *exchange, struct sockaddr_storage *address);
