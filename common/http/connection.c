/* Reading from one connection, writing to it and closing it. */
#include "common/http/connection.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/http/http2.h"

/* How much may wait for a stream or a WebSocket that has stopped reading. */
enum { STALLED_OUTPUT_SIZE_MAX = 4 << 20, STALLED_AFTER_MS = 5000 };

/* A large answer leaves this much of the limit for what follows it. */
enum { SPARE_OUTPUT_SIZE = 1 << 20 };

/* Output that the kernel would not take at once. */
struct write {
    uv_write_t request;
    buffer_t bytes;
    size_t last_unsent;
};

static uv_stream_t *stream_of(http_connection_t *connection) {
    return (uv_stream_t *)&connection->tcp;
}

static void release_buffers(http_connection_t *connection) {
    http_reader_destroy(&connection->reader);
    websocket_reader_fini(&connection->frames);
    buffer_fini(&connection->input);
    buffer_fini(&connection->output);
    buffer_fini(&connection->message);
}

static void on_closed(uv_handle_t *handle) {
    http_connection_t *connection = handle->data;
    http_server_t *server = connection->server;
    exchange_notify_closed(&connection->exchange);
    list_remove(&connection->exchange.link);
    flush_cancel(&connection->flush);
    release_buffers(connection);
    free(connection);
    server_handle_closed(server);
}

void connection_drop(http_connection_t *connection) {
    if (connection->state == STATE_DEAD) return;
    http_server_t *server = connection->server;
    connection->state = STATE_DEAD;
    server->stats.connections--;
    server->stats.sockets -= connection->is_socket;
    server_count_held(server, &connection->exchange, 0);
    server_report(server);
    list_append(&server->dead, &connection->exchange.link);
    flush_cancel(&connection->flush);
    uv_close((uv_handle_t *)&connection->tcp, on_closed);
}

buffer_t *connection_output(http_connection_t *connection) {
    flush_request(connection->server->loop, &connection->flush);
    return &connection->output;
}

void connection_finish(http_connection_t *connection) {
    connection->exchange.events = NULL;
    if (connection->state >= STATE_CLOSING) return;
    connection->state = STATE_CLOSING;
    flush_request(connection->server->loop, &connection->flush);
}

void connection_end_message(http_connection_t *connection) {
    if (connection->message_kind == WEBSOCKET_NONE) return;
    buffer_t *message = &connection->message;
    if (connection->output.data) {
        websocket_write(&connection->output, connection->message_kind, buffer_bytes(message), NULL);
    } else { /* As a rule the message is all that is sent, and its own buffer will do. */
        uint8_t header[WEBSOCKET_HEADER_MAX];
        size_t header_size = websocket_header(header, connection->message_kind, message->size);
        buffer_reserve(message, header_size);
        memmove(message->data + header_size, message->data, message->size);
        memcpy(message->data, header, header_size);
        connection->output = *message;
        connection->output.size += header_size;
        *message = (buffer_t){0};
    }
    connection->message.size = 0;
    connection->message_kind = WEBSOCKET_NONE;
}

bool connection_took_output(http_connection_t *connection) {
    size_t unsent = uv_stream_get_write_queue_size(stream_of(connection));
    if (!connection->write || unsent >= connection->write->last_unsent) return false;
    connection->write->last_unsent = unsent;
    return true;
}

/* Counts the memory that the connection holds, and puts it in the right queue. Its time there
 * starts afresh if it moves or has made `progress`. */
static void update_queue(http_connection_t *connection, bool progress) {
    if (connection->state == STATE_DEAD) return;
    http_server_t *server = connection->server;
    size_t held = connection->input.capacity + connection->frames.fragments.capacity;
    if (connection->reader) held += http_reader_size(connection->reader);
    if (connection->write) held += connection->write->bytes.capacity + connection->output.capacity;
    server_count_held(server, &connection->exchange, held);

    queue_t queue = connection->state == STATE_READING ? QUEUE_IDLE : QUEUE_QUIET;
    if (connection->state == STATE_HTTP2) {
        queue = http2_is_idle(connection) ? QUEUE_IDLE : QUEUE_QUIET;
        progress = false; /* Pings do not keep an unused connection. */
    }
    if (held || !connection->is_trusted || connection->state >= STATE_CLOSING) queue = QUEUE_SLOW;
    if (queue != connection->exchange.queue ||
        (progress && connection->is_trusted && !connection->write)) {
        server_enqueue(server, &connection->exchange, queue);
    }
    if (server->stats.buffered_size > server->options.buffered_size_max) server_shed_memory(server);
}

static size_t consume_input(http_connection_t *connection, uint8_t *input, size_t size) {
    if (connection->state == STATE_READING && !connection->is_trusted && !connection->reader) {
        if (http2_may_be_preface((bytes_t){input, size})) {
            if (size < HTTP2_PREFACE_SIZE) return 0;
            http2_begin(connection);
        }
    }
    if (connection->state == STATE_HTTP2) {
        http2_read(connection, (bytes_t){input, size});
        return size;
    }
    size_t used = 0;
    if (connection->state == STATE_READING && !connection->write && !connection->output.size) {
        used = http1_read(connection, (bytes_t){input, size});
    }
    if (connection->state == STATE_SOCKET)
        used += upgrade_read(connection, input + used, size - used);
    return connection->state >= STATE_CLOSING ? size : used;
}

/* Input is used straight from the server's buffer, and only what must wait is copied. */
static void take_input(http_connection_t *connection, uint8_t *fresh, size_t size) {
    buffer_t *input = &connection->input;
    size_t used = 0;
    if (input->size) {
        buffer_append(input, fresh, size);
        used = consume_input(connection, input->data, input->size);
        buffer_consume(input, used);
        if (input->size == 0) buffer_fini(input);
    } else {
        used = consume_input(connection, fresh, size);
        buffer_append(input, fresh + used, size - used);
    }
    if (input->size > connection->server->options.body_size_max + READ_BUFFER_SIZE) {
        connection->server->stats.dropped++;
        connection_drop(connection);
    }
    bool is_midway = connection->reader || connection->frames.fragments_kind != WEBSOCKET_NONE;
    update_queue(connection, used && !is_midway && connection->exchange.queue == QUEUE_SLOW &&
                                 connection->state < STATE_CLOSING);
}

static void lend_buffer(uv_handle_t *handle, size_t suggested_size, uv_buf_t *buffer) {
    (void)suggested_size;
    http_connection_t *connection = handle->data;
    *buffer = uv_buf_init((char *)connection->server->read_buffer, READ_BUFFER_SIZE);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    http_connection_t *connection = stream->data;
    if (size > 0) take_input(connection, (uint8_t *)buffer->base, (size_t)size);
    if (size >= 0) return;
    /* A client may close its half and still wait for the answer. */
    bool is_owed =
        connection->state == STATE_ANSWERING || connection->output.size || connection->write;
    if (size == UV_EOF && is_owed && !connection->is_socket &&
        connection->state != STATE_STREAMING) {
        connection->input_ended = true;
        uv_read_stop(stream);
    } else {
        connection_drop(connection);
    }
}

static void on_written(uv_write_t *request, int error) {
    http_connection_t *connection = request->handle->data;
    buffer_fini(&connection->write->bytes);
    free(connection->write);
    connection->write = NULL;
    if (error) connection_drop(connection);
    if (connection->state == STATE_DEAD) return;
    server_enqueue(connection->server, &connection->exchange, QUEUE_SLOW);
    flush_request(connection->server->loop, &connection->flush);
}

static void write_later(http_connection_t *connection, size_t sent) {
    struct write *write = memory_new(sizeof *write);
    write->bytes = connection->output;
    write->last_unsent = write->bytes.size - sent;
    connection->output = (buffer_t){0};
    uv_buf_t rest = {.base = (char *)write->bytes.data + sent, .len = write->last_unsent};
    if (uv_write(&write->request, stream_of(connection), &rest, 1, on_written) == 0) {
        connection->write = write;
        return;
    }
    buffer_fini(&write->bytes);
    free(write);
    connection_drop(connection);
}

/* Returns whether there was anything to send. */
static bool send_output(http_connection_t *connection) {
    connection_end_message(connection);
    buffer_fini(&connection->message);
    buffer_t *output = &connection->output;
    if (output->size == 0) return false;
    if (!connection->write) {
        uv_buf_t all = {.base = (char *)output->data, .len = output->size};
        int sent = uv_try_write(stream_of(connection), &all, 1);
        if (sent < 0 && sent != UV_EAGAIN) {
            connection_drop(connection);
        } else if (sent < 0 || (size_t)sent < output->size) {
            write_later(connection, sent < 0 ? 0 : (size_t)sent);
        }
        buffer_fini(output);
    }
    return true;
}

static size_t unsent_size(const http_connection_t *connection) {
    return uv_stream_get_write_queue_size((const uv_stream_t *)&connection->tcp) +
           connection->output.size + connection->message.size;
}

static bool has_stalled(const http_connection_t *connection) {
    return connection->write &&
           loop_now_ms(connection->server->loop) - connection->exchange.queued_ms >=
               STALLED_AFTER_MS;
}

bool http_has_room(const http_exchange_t *exchange, size_t size) {
    const http_connection_t *connection = connection_of(exchange);
    const http_server_t *server = connection->server;
    size_t limit = has_stalled(connection) ? STALLED_OUTPUT_SIZE_MAX : OUTPUT_SIZE_MAX;
    /* A buffer may take twice the memory of what it holds. */
    return unsent_size(connection) + size <= limit - SPARE_OUTPUT_SIZE &&
           server->stats.buffered_size + 2 * size <= server->options.buffered_size_max;
}

/* Drops a lasting connection that has fallen too far behind. One that is still reading may fall
 * further, since a single export can take several megabytes. */
static void limit_output(http_connection_t *connection) {
    if (connection->state < STATE_STREAMING || connection->state > STATE_HTTP2) return;
    http_server_t *server = connection->server;
    size_t unsent = unsent_size(connection);
    if (unsent <= STALLED_OUTPUT_SIZE_MAX) return;
    if (connection_took_output(connection))
        server_enqueue(server, &connection->exchange, QUEUE_SLOW);
    if (has_stalled(connection) || unsent > OUTPUT_SIZE_MAX) {
        server->stats.dropped++;
        connection_drop(connection);
    }
}

static void after_output(http_connection_t *connection) {
    bool no_more =
        (connection->server->is_draining && !connection->must_linger) || connection->input_ended;
    if (connection->state == STATE_READING && connection->input.size) {
        take_input(connection, NULL, 0);
        if (connection->output.size) return;
    }
    /* Once the client has closed its half, only a plain response is waited for. A stream or a
     * partial request would never end. */
    bool is_under_way = connection->state == STATE_ANSWERING ||
                        (!connection->input_ended && connection->state < STATE_CLOSING &&
                         (connection->state != STATE_READING || connection->reader));
    uv_os_fd_t socket_fd = -1;
    if (no_more && !is_under_way) {
        connection_drop(connection);
    } else if (connection->state == STATE_CLOSING &&
               uv_fileno((uv_handle_t *)&connection->tcp, &socket_fd) == 0) {
        shutdown(socket_fd, SHUT_WR);
        release_buffers(connection);
        connection->state = STATE_LINGERING;
    }
}

static void on_flush(flush_t *flush) {
    http_connection_t *connection = CONTAINER_OF(flush, http_connection_t, flush);
    if (connection->state == STATE_DEAD) return;
    if (connection->state == STATE_HTTP2) http2_write(connection);
    bool sent = send_output(connection);
    if (connection->state == STATE_HTTP2) http2_after_write(connection);
    if (!connection->write) after_output(connection);
    update_queue(connection, sent && connection->exchange.queue != QUEUE_SLOW);
    if (connection->write) limit_output(connection);
    exchange_set_backed_up(&connection->exchange, connection->write != NULL);
}

http_connection_t *connection_accept(http_server_t *server) {
    http_connection_t *connection = memory_new(sizeof *connection);
    connection->server = server;
    uv_tcp_init(&server->loop->uv, &connection->tcp);
    connection->tcp.data = connection;
    flush_init(&connection->flush, on_flush);
    list_init(&connection->exchange.link);
    server->handles++;
    server->stats.connections++;
    server_report(server);
    if (uv_accept((uv_stream_t *)&server->listener, stream_of(connection)) != 0 ||
        uv_read_start(stream_of(connection), lend_buffer, on_read) != 0) {
        connection_drop(connection);
        return NULL;
    }
    server_enqueue(server, &connection->exchange, QUEUE_SLOW);
    return connection;
}
