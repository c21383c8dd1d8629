/* HTTP/1.1: requests and their responses, one at a time on a connection. */
#include <http_parser.h>
#include <string.h>

#include "common/base/refusal.h"
#include "common/http/connection.h"

enum { PIPELINED_MAX = 32, USUAL_HEAD_SIZE = 400, NO_CONTENT = 204, NOT_MODIFIED = 304 };

static void dispatch(http_connection_t *connection) {
    const http_request_t *request = http_reader_request(connection->reader);
    const http_options_t *options = &connection->server->options;
    connection->pipelined = connection->input.size ? connection->pipelined + 1 : 0;
    connection->keep_alive = request->keep_alive && connection->pipelined < PIPELINED_MAX;
    connection->exchange.is_head = strcmp(request->method, "HEAD") == 0;
    connection->is_http_1_0 = request->is_http_1_0;
    connection->is_trusted = true;
    connection->state = STATE_ANSWERING;
    options->handle(&connection->exchange, request, options->context);
}

size_t http1_read(http_connection_t *connection, bytes_t input) {
    if (!connection->reader) {
        connection->reader = http_reader_new(connection->server->options.body_size_max);
    }
    size_t used = 0;
    switch (http_reader_feed(connection->reader, input, &used)) {
    case HTTP_READ_MORE:
        return used;
    case HTTP_READ_CONTINUE:
        buffer_append_text(connection_output(connection), "HTTP/1.1 100 Continue\r\n\r\n");
        return used;
    case HTTP_READ_DONE:
        dispatch(connection);
        break;
    case HTTP_READ_HEAD_TOO_BIG:
        exchange_refuse_big_head(&connection->exchange);
        break;
    case HTTP_READ_MALFORMED:
        exchange_refuse(&connection->exchange, 400, STATUS_INVALID_ARGUMENT, NULL,
                        PROBLEM(KEY_HTTP_MALFORMED));
        break;
    }
    http_reader_destroy(&connection->reader);
    return used;
}

/* Writes the status line and the headers, but not the blank line that ends them. */
static buffer_t *write_head(http_connection_t *connection, const http_response_t *response) {
    buffer_t *out = connection_output(connection);
    buffer_reserve(out, USUAL_HEAD_SIZE + response->body.size);
    buffer_printf(out, "HTTP/1.1 %u %s\r\n", response->status,
                  response->status == 499 ? "Client Closed Request"
                                          : http_status_str(response->status));
    if (response->content_type) buffer_printf(out, "Content-Type: %s\r\n", response->content_type);
    if (response->headers) buffer_append_text(out, response->headers);
    if (connection->server->is_draining) connection->keep_alive = false;
    if (!connection->keep_alive) buffer_append_text(out, "Connection: close\r\n");
    return out;
}

static void end_response(http_connection_t *connection) {
    connection->exchange.events = NULL;
    if (connection->state == STATE_DEAD) return;
    connection->state = STATE_READING;
    if (!connection->keep_alive) connection_finish(connection);
}

void http1_respond(http_connection_t *connection, const http_response_t *response) {
    buffer_t *out = write_head(connection, response);
    if (response->status != NO_CONTENT && response->status != NOT_MODIFIED) {
        buffer_printf(out, "Content-Length: %zu\r\n", response->body.size);
    }
    buffer_append_text(out, "\r\n");
    if (!connection->exchange.is_head) buffer_append(out, response->body.data, response->body.size);
    end_response(connection);
}

/* HTTP/1.0, which nginx speaks unless told otherwise, has no chunks: the close ends the body. */
void http1_stream_begin(http_connection_t *connection, const http_response_t *head) {
    buffer_t *out = write_head(connection, head);
    if (!connection->is_http_1_0) buffer_append_text(out, "Transfer-Encoding: chunked\r\n");
    buffer_append_text(out, "\r\n");
    if (connection->state != STATE_DEAD) connection->state = STATE_STREAMING;
}

void http1_stream_write(http_connection_t *connection, bytes_t piece) {
    buffer_t *out = connection_output(connection);
    if (!connection->is_http_1_0) buffer_printf(out, "%zx\r\n", piece.size);
    buffer_append(out, piece.data, piece.size);
    if (!connection->is_http_1_0) buffer_append_text(out, "\r\n");
}

void http1_stream_end(http_connection_t *connection) {
    buffer_t *out = connection_output(connection);
    if (!connection->is_http_1_0) buffer_append_text(out, "0\r\n\r\n");
    end_response(connection);
}
