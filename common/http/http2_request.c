/* Gathering the request of an HTTP/2 stream. nghttp2 has checked the form of its headers. */
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/http/http2.h"

enum { USUAL_HEAD_SIZE = 512 };

struct http2_request {
    buffer_t target;
    buffer_t headers;
    buffer_t body;
    size_t header_count;
    bool head_too_big;
    http_request_t whole;
};

static const http_options_t *options_of(const http2_stream_t *stream) {
    return &stream->session->connection->server->options;
}

void http2_request_begin(http2_stream_t *stream) {
    stream->request = memory_new(sizeof *stream->request);
    buffer_reserve(&stream->request->headers, USUAL_HEAD_SIZE);
}

void http2_request_destroy(http2_stream_t *stream) {
    struct http2_request *request = stream->request;
    if (!request) return;
    buffer_fini(&request->target);
    buffer_fini(&request->headers);
    buffer_fini(&request->body);
    free(request);
    stream->request = NULL;
}

size_t http2_request_size(const http2_stream_t *stream) {
    const struct http2_request *request = stream->request;
    if (!request) return 0;
    return sizeof *request + request->target.capacity + request->headers.capacity +
           request->body.capacity;
}

void http2_request_add_header(http2_stream_t *stream, const char *name, const char *value) {
    struct http2_request *request = stream->request;
    if (stream->state != STREAM_READING_HEAD) return; /* Trailers must not pass for headers. */
    if (request->head_too_big) return;
    if (strcmp(name, ":authority") == 0) name = "host";
    size_t name_size = strlen(name) + 1;
    size_t value_size = strlen(value) + 1;
    request->header_count += name[0] != ':';
    if (request->target.size + request->headers.size + name_size + value_size >
            HTTP_HEAD_SIZE_MAX ||
        request->header_count > HTTP_HEADERS_MAX) {
        request->head_too_big = true;
    } else if (strcmp(name, ":path") == 0) {
        buffer_append_text(&request->target, value);
    } else {
        buffer_append(&request->headers, name, name_size);
        buffer_append(&request->headers, value, value_size);
    }
}

static void dispatch(http2_stream_t *stream) {
    const http_options_t *options = options_of(stream);
    http2_stream_set_state(stream, STREAM_ANSWERING);
    options->handle(&stream->exchange, &stream->request->whole, options->context);
    http2_request_destroy(stream);
}

void http2_request_end_head(http2_stream_t *stream) {
    struct http2_request *request = stream->request;
    if (stream->state != STREAM_READING_HEAD) return;
    if (request->head_too_big) {
        http2_request_destroy(stream);
        exchange_refuse_big_head(&stream->exchange);
        return;
    }
    http_request_t *whole = &request->whole;
    *whole = (http_request_t){.headers = buffer_bytes(&request->headers), .is_http2 = true};
    whole->method = http_request_header(whole, ":method");
    http_request_set_target(whole, buffer_text(&request->target));
    stream->exchange.is_head = strcmp(whole->method, "HEAD") == 0;
    http2_stream_set_state(stream, STREAM_READING_BODY);
    stream->is_duplex = options_of(stream)->is_duplex && options_of(stream)->is_duplex(whole);
    if (stream->is_duplex) dispatch(stream);
}

static void pass_on(const http2_stream_t *stream, bytes_t piece, bool is_last) {
    const http_events_t *events = stream->exchange.events;
    if (stream->is_duplex && events) events->body(stream->exchange.owner, piece, is_last);
}

void http2_request_add_body(http2_stream_t *stream, bytes_t piece) {
    struct http2_request *request = stream->request;
    if (stream->state != STREAM_READING_BODY) {
        pass_on(stream, piece, false);
    } else if (piece.size > options_of(stream)->body_size_max - request->body.size) {
        request->whole.body_too_big = true;
        dispatch(stream);
    } else {
        buffer_append(&request->body, piece.data, piece.size);
        http2_stream_note_change(stream);
    }
}

void http2_request_end(http2_stream_t *stream) {
    if (stream->state != STREAM_READING_BODY) {
        pass_on(stream, (bytes_t){0}, true);
        return;
    }
    stream->request->whole.body = buffer_bytes(&stream->request->body);
    dispatch(stream);
}
