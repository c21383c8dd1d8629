/* Answering a request, in whichever version of HTTP it came. */
#include "common/base/refusal.h"
#include "common/http/connect_error.h"
#include "common/http/http2.h"

void http_hold(http_exchange_t *exchange, const http_events_t *events, void *owner) {
    exchange->events = events;
    exchange->owner = owner;
}

void http_respond(http_exchange_t *exchange, const http_response_t *response) {
    if (exchange->is_http2_stream) {
        http2_respond(http2_stream_of(exchange), response);
    } else {
        http1_respond(connection_of(exchange), response);
    }
}

void http_stream_begin(http_exchange_t *exchange, const http_response_t *head) {
    if (exchange->is_http2_stream) {
        http2_stream_begin(http2_stream_of(exchange), head);
    } else {
        http1_stream_begin(connection_of(exchange), head);
    }
}

bool http_stream_has_begun(const http_exchange_t *exchange) {
    return exchange->is_http2_stream ? http2_stream_of(exchange)->has_begun
                                     : connection_of(exchange)->state == STATE_STREAMING;
}

void http_stream_write(http_exchange_t *exchange, bytes_t piece) {
    if (piece.size == 0) return;
    if (exchange->is_http2_stream) {
        http2_stream_write(http2_stream_of(exchange), piece);
    } else {
        http1_stream_write(connection_of(exchange), piece);
    }
}

void http_stream_end(http_exchange_t *exchange, const char *trailers) {
    if (exchange->is_http2_stream) {
        http2_stream_end(http2_stream_of(exchange), trailers);
    } else {
        http1_stream_end(connection_of(exchange));
    }
}

status_t http_check_room_for_stream(const http_exchange_t *exchange, problem_t *problem) {
    if (!exchange->is_http2_stream) return STATUS_OK;
    const http2_session_t *session = http2_stream_of(exchange)->session;
    if (session->stream_counts[STREAM_ANSWERING] <= HTTP2_LASTING_STREAMS_MAX) return STATUS_OK;
    return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_HTTP_CROWDED,
                  .max = HTTP2_LASTING_STREAMS_MAX);
}

bool http_is_backed_up(const http_exchange_t *exchange) {
    return exchange->is_backed_up;
}

bool http_peer_address(const http_exchange_t *exchange, struct sockaddr_storage *address) {
    const http_connection_t *connection = exchange->is_http2_stream
                                              ? http2_stream_of(exchange)->session->connection
                                              : connection_of(exchange);
    int size = sizeof *address;
    return uv_tcp_getpeername(&connection->tcp, (struct sockaddr *)address, &size) == 0;
}

void exchange_refuse(http_exchange_t *exchange, unsigned http_status, status_t status,
                     const char *headers, const problem_t *problem) {
    buffer_t body = {0};
    connect_write_error(status, problem, &body);
    buffer_append_text(&body, "\n");
    if (!exchange->is_http2_stream) connection_of(exchange)->keep_alive = false;
    http_respond(exchange,
                 &(http_response_t){http_status, "application/json", headers, buffer_bytes(&body)});
    buffer_fini(&body);
}

void exchange_refuse_big_head(http_exchange_t *exchange) {
    exchange_refuse(exchange, 431, STATUS_RESOURCE_EXHAUSTED, NULL,
                    PROBLEM(KEY_HTTP_HEAD_TOO_BIG, .max = HTTP_HEADERS_MAX,
                            .count = HTTP_HEAD_SIZE_MAX / 1024));
}

void exchange_refuse_slow(http_exchange_t *exchange) {
    exchange_refuse(exchange, 408, STATUS_DEADLINE_EXCEEDED, NULL, PROBLEM(KEY_HTTP_TOO_SLOW));
}

void exchange_notify_closed(http_exchange_t *exchange) {
    const http_events_t *events = exchange->events;
    exchange->events = NULL;
    if (events) events->closed(exchange->owner);
}

void exchange_set_backed_up(http_exchange_t *exchange, bool is_backed_up) {
    if (exchange->is_backed_up == is_backed_up) return;
    exchange->is_backed_up = is_backed_up;
    if (exchange->events && exchange->events->backed_up) {
        exchange->events->backed_up(exchange->owner, is_backed_up);
    }
}
