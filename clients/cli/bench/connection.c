#include "clients/cli/bench/connection.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/json/json.h"
#include "hap/v1/socket.pb-c.h"

enum {
    MESSAGE_SIZE_MAX = 4 * 1024 * 1024,
    HANDSHAKE_SIZE_MAX = 16 * 1024,
    CALL_TIMEOUT_MS = 10000
};

void network_fail(network_t *network, const char *format, ...) {
    if (network->has_failed) return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(network->failure.text, sizeof network->failure.text, format, arguments);
    va_end(arguments);
    network->has_failed = true;
}

void network_fini(network_t *network) {
    buffer_fini(&network->payload);
    buffer_fini(&network->frame);
}

static void on_closed(uv_handle_t *handle) {
    connection_t *connection = handle->data;
    websocket_reader_fini(&connection->reader);
    buffer_fini(&connection->partial);
    connection->network->open_count--;
}

void connection_abort(connection_t *connection) {
    uv_handle_t *handle = (uv_handle_t *)&connection->tcp;
    connection->is_leaving = true;
    if (connection->is_started && !uv_is_closing(handle)) uv_close(handle, on_closed);
}

static void fail(connection_t *connection, const char *cause) {
    if (!connection->is_leaving) {
        network_fail(connection->network, "A connection to %s failed: %s.",
                     connection->network->host, cause);
    }
    connection_abort(connection);
}

static void on_written(uv_write_t *request, int status) {
    (void)status; /* The reading side reports a broken connection. */
    free(request);
}

static void send_bytes(connection_t *connection, bytes_t bytes) {
    uv_stream_t *stream = (uv_stream_t *)&connection->tcp;
    uv_buf_t piece = {(char *)bytes.data, bytes.size};
    int sent = uv_try_write(stream, &piece, 1);
    if (sent == (int)bytes.size) return;
    size_t done = sent < 0 ? 0 : (size_t)sent;
    uv_write_t *request = memory_new(sizeof *request + bytes.size - done);
    piece =
        (uv_buf_t){memcpy(request + 1, bytes.data + done, bytes.size - done), bytes.size - done};
    if (uv_write(request, stream, &piece, 1, on_written) != 0) free(request);
}

static void send_frame(connection_t *connection, websocket_kind_t kind, bytes_t payload) {
    network_t *network = connection->network;
    /* A mask protects proxies from scripts in browsers, so this one need not be random. */
    uint32_t mask = (uint32_t)network->bytes_received * 2654435761U;
    network->frame.size = 0;
    websocket_write(&network->frame, kind, payload, (const uint8_t *)&mask);
    send_bytes(connection, buffer_bytes(&network->frame));
}

static void write_json_call(buffer_t *out, const Hap__V1__SocketCall *call,
                            const ProtobufCMessage *request) {
    buffer_printf(out,
                  "{\"calls\":[{\"id\":%u,\"method\":\"%s\",\"timeoutMs\":%u,\"token\":", call->id,
                  call->method, call->timeout_ms);
    json_write_string(call->token, strlen(call->token), out);
    buffer_append_text(out, ",\"body\":");
    json_write(request, JSON_ONE_LINE, out);
    buffer_append_text(out, "}]}");
}

static void send_payload(connection_t *connection) {
    network_t *network = connection->network;
    send_frame(connection, network->is_json ? WEBSOCKET_TEXT : WEBSOCKET_BINARY,
               buffer_bytes(&network->payload));
}

void connection_call(connection_t *connection, const char *token, uint32_t id, const char *method,
                     const ProtobufCMessage *request) {
    network_t *network = connection->network;
    Hap__V1__SocketCall call = HAP__V1__SOCKET_CALL__INIT;
    call.id = id;
    call.method = (char *)method;
    call.token = (char *)token;
    call.timeout_ms = connection->view && id == WATCH_CALL ? 0 : CALL_TIMEOUT_MS;
    network->payload.size = 0;
    if (network->is_json) {
        write_json_call(&network->payload, &call, request);
    } else {
        network->frame.size = 0;
        message_pack(request, &network->frame);
        call.body = (ProtobufCBinaryData){network->frame.size, network->frame.data};
        Hap__V1__ClientFrame frame = HAP__V1__CLIENT_FRAME__INIT;
        frame.calls = (Hap__V1__SocketCall *[]){&call};
        frame.n_calls = 1;
        message_pack(&frame.base, &network->payload);
    }
    send_payload(connection);
}

void connection_ping_if_quiet(connection_t *connection, uint64_t quiet_ms) {
    network_t *network = connection->network;
    if (!connection->is_upgraded || connection->is_leaving) return;
    if (uv_now(network->loop) - connection->heard_ms < quiet_ms) return;
    network->payload.size = 0;
    if (network->is_json) buffer_append_text(&network->payload, "{}");
    send_payload(connection);
}

void connection_close(connection_t *connection) {
    static const uint8_t normal[2] = {WEBSOCKET_NORMAL >> 8, WEBSOCKET_NORMAL & 0xff};
    if (!connection->is_upgraded) connection_abort(connection);
    if (!connection->is_leaving)
        send_frame(connection, WEBSOCKET_CLOSE, (bytes_t){normal, sizeof normal});
    connection->is_leaving = true;
}

/* Returns how many bytes it has used. */
static size_t read_handshake(connection_t *connection, const uint8_t *input, size_t size) {
    static const char accepted[] = "HTTP/1.1 101";
    const uint8_t *end = memmem(input, size, "\r\n\r\n", 4);
    if (!end && size < HANDSHAKE_SIZE_MAX) return 0;
    if (!end || size < strlen(accepted) || memcmp(input, accepted, strlen(accepted)) != 0) {
        char cause[80];
        const uint8_t *first_end = memchr(input, '\r', size);
        snprintf(cause, sizeof cause, "/ws answered \"%.*s\"",
                 first_end ? (int)(first_end - input) : 0, input);
        fail(connection, cause);
        return size;
    }
    connection->is_upgraded = true;
    connection->on_open(connection->context);
    return (size_t)(end + 4 - input);
}

static size_t read_frame(connection_t *connection, uint8_t *input, size_t size) {
    websocket_message_t message;
    if (websocket_read(&connection->reader, input, size, &message) != WEBSOCKET_NO_FAULT) {
        fail(connection, "a frame was malformed");
        return size;
    }
    if (message.consumed == 0) return 0;
    if (message.kind == WEBSOCKET_CLOSE) fail(connection, "the gateway closed it");
    if (message.kind == WEBSOCKET_PING) send_frame(connection, WEBSOCKET_PONG, message.payload);
    bool is_json = message.kind == WEBSOCKET_TEXT;
    if ((is_json || message.kind == WEBSOCKET_BINARY) &&
        !reply_read_frame(message.payload, is_json, connection->view, connection->on_reply,
                          connection->context)) {
        fail(connection, "a reply was malformed");
    }
    return message.consumed;
}

static void on_alloc(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    network_t *network = ((connection_t *)handle->data)->network;
    *buffer = (uv_buf_t){(char *)network->input, sizeof network->input};
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer) {
    connection_t *connection = stream->data;
    if (count < 0) fail(connection, uv_strerror((int)count));
    if (count <= 0) return;
    connection->heard_ms = uv_now(stream->loop);
    connection->network->bytes_received += (uint64_t)count;
    uint8_t *input = (uint8_t *)buffer->base;
    size_t size = (size_t)count;
    bool continues = connection->partial.size > 0;
    if (continues) {
        buffer_append(&connection->partial, input, size);
        input = connection->partial.data;
        size = connection->partial.size;
    }
    size_t done = 0;
    for (size_t step = 1; step && done < size; done += step) {
        step = connection->is_upgraded ? read_frame(connection, input + done, size - done)
                                       : read_handshake(connection, input + done, size - done);
    }
    if (continues) {
        buffer_consume(&connection->partial, done);
    } else if (done < size) {
        buffer_append(&connection->partial, input + done, size - done);
    }
}

static void on_connected(uv_connect_t *request, int status) {
    connection_t *connection = request->handle->data;
    if (status != 0) {
        fail(connection, uv_strerror(status));
        return;
    }
    buffer_t *out = &connection->network->frame;
    out->size = 0;
    buffer_printf(
        out,
        "GET /ws HTTP/1.1\r\nHost: %s\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Key: SGFwIEhhbGwncyBiZW5jaA==\r\nSec-WebSocket-Version: 13\r\n\r\n",
        connection->network->host);
    uv_read_start(request->handle, on_alloc, on_read);
    send_bytes(connection, buffer_bytes(out));
}

void connection_open(connection_t *connection) {
    network_t *network = connection->network;
    connection->reader.message_size_max = MESSAGE_SIZE_MAX;
    connection->is_started = true;
    network->open_count++;
    uv_tcp_init(network->loop, &connection->tcp);
    uv_tcp_nodelay(&connection->tcp, 1);
    connection->tcp.data = connection;
    int status = uv_tcp_connect(&connection->connecting, &connection->tcp,
                                (const struct sockaddr *)&network->address, on_connected);
    if (status != 0) fail(connection, uv_strerror(status));
}
