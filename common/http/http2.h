/* HTTP/2 without TLS, on nghttp2. Private to common/http.
 *
 * Each stream keeps its own output until the client's window and the socket have room for it. So a
 * stream that is not read is paused, timed and dropped by itself, and the others go on. */
#pragma once

#include <nghttp2/nghttp2.h>

#include "common/http/connection.h"

enum { HTTP2_PREFACE_SIZE = NGHTTP2_CLIENT_MAGIC_LEN };

/* How many streams a connection may have. See http_check_room_for_stream() for the second. */
enum { HTTP2_STREAMS_MAX = 4096, HTTP2_LASTING_STREAMS_MAX = 4000 };

/* A stream goes through these in order. It may skip some, and be closed in any. */
typedef enum {
    STREAM_READING_HEAD,
    STREAM_READING_BODY,
    STREAM_ANSWERING, /* The handler has the request, and may have begun a response. */
    STREAM_ENDING,    /* The whole response is written, and the last of it is on its way. */
    STREAM_STATE_COUNT
} stream_state_t;

typedef struct {
    nghttp2_session *nghttp2;
    http_connection_t *connection;
    list_t settled;
    list_t changed; /* Streams whose memory and time limit have to be looked at again. */
    uint32_t stream_counts[STREAM_STATE_COUNT];
    int64_t allowance; /* How many more frames of overhead the client may send. */
    int64_t allowance_ms;
    int64_t data_sent_ms;
    size_t head_size;    /* Of the headers that are being read, once decompressed. */
    bool is_out_of_room; /* The last write left data that only the socket held back. */
    bool is_going_away;
} http2_session_t;

typedef struct {
    http_exchange_t exchange;
    http2_session_t *session;
    list_t link;                   /* In `settled` or `changed`. */
    struct http2_request *request; /* While it is being read. */
    buffer_t output;
    bytes_t unsent; /* The end of `output`, or of a lasting body. */
    char *trailers;
    int32_t id;
    uint8_t state;
    bool is_duplex;
    bool has_begun;
    bool took_output; /* Since it was last settled. */
} http2_stream_t;

static inline http2_stream_t *http2_stream_of(const http_exchange_t *exchange) {
    return CONTAINER_OF(exchange, http2_stream_t, exchange);
}

/* http2.c */

/* Whether a connection's first bytes are, so far, those of a client that speaks HTTP/2. */
bool http2_may_be_preface(bytes_t input);

/* Puts the connection in STATE_HTTP2, which the functions below need. */
void http2_begin(http_connection_t *connection);

/* Uses all of the input. */
void http2_read(http_connection_t *connection, bytes_t input);

/* The first adds frames to the connection's output, and the second follows the sending of it. */
void http2_write(http_connection_t *connection);
void http2_after_write(http_connection_t *connection);

/* Whether no response is under way. */
bool http2_is_idle(const http_connection_t *connection);

/* Takes no new stream, and closes once the present ones have ended. */
void http2_go_away(http_connection_t *connection);

/* http2_stream.c */

http2_stream_t *http2_stream_new(http2_session_t *session, int32_t id);

/* Tells the owner, and frees the stream. Dropping it also tells the client. */
void http2_stream_close(http2_stream_t *stream);
void http2_stream_drop(http2_stream_t *stream);

void http2_stream_set_state(http2_stream_t *stream, stream_state_t state);
void http2_stream_note_change(http2_stream_t *stream);

/* Counts the memory of a stream that has changed, and puts it in the right queue. */
void http2_stream_settle(http2_stream_t *stream);

/* Its time in QUEUE_SLOW is up. */
void http2_stream_expire(http2_stream_t *stream);

/* The functions of server.h, for HTTP/2. */
void http2_respond(http2_stream_t *stream, const http_response_t *response);
void http2_stream_begin(http2_stream_t *stream, const http_response_t *head);
void http2_stream_write(http2_stream_t *stream, bytes_t piece);
void http2_stream_end(http2_stream_t *stream, const char *trailers);

/* http2_request.c: the parts of a request, in the order in which they come. */

void http2_request_begin(http2_stream_t *stream);
void http2_request_add_header(http2_stream_t *stream, const char *name, const char *value);
void http2_request_end_head(http2_stream_t *stream);
void http2_request_add_body(http2_stream_t *stream, bytes_t piece);
void http2_request_end(http2_stream_t *stream);

/* The memory that a request holds. Both take a stream that has none. */
size_t http2_request_size(const http2_stream_t *stream);
void http2_request_destroy(http2_stream_t *stream);
