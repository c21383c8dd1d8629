#include "clients/cli/bench/channel.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/json/json.h"
#include "hap/v1/socket.pb-c.h"

enum { MESSAGE_SIZE_MAX = 4 * 1024 * 1024, HANDSHAKE_SIZE_MAX = 16 * 1024 };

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
    channel_t *channel = handle->data;
    websocket_reader_fini(&channel->reader);
    buffer_fini(&channel->partial);
    channel->network->open_count--;
}

void channel_drop(channel_t *channel) {
    uv_handle_t *handle = (uv_handle_t *)&channel->tcp;
    channel->is_leaving = true;
    if (channel->is_started && !uv_is_closing(handle)) uv_close(handle, on_closed);
}

static void cut(channel_t *channel, const char *cause) {
    if (!channel->is_leaving) {
        network_fail(channel->network, "A connection to %s failed: %s.", channel->network->host,
                     cause);
    }
    channel_drop(channel);
}

static void on_written(uv_write_t *request, int status) {
    (void)status; /* The reading side reports a broken connection. */
    free(request);
}

static void send_bytes(channel_t *channel, bytes_t bytes) {
    uv_stream_t *stream = (uv_stream_t *)&channel->tcp;
    uv_buf_t piece = {(char *)bytes.data, bytes.size};
    int sent = uv_try_write(stream, &piece, 1);
    if (sent == (int)bytes.size) return;
    size_t done = sent < 0 ? 0 : (size_t)sent;
    uv_write_t *request = memory_new(sizeof *request + bytes.size - done);
    piece =
        (uv_buf_t){memcpy(request + 1, bytes.data + done, bytes.size - done), bytes.size - done};
    if (uv_write(request, stream, &piece, 1, on_written) != 0) free(request);
}

static void send_frame(channel_t *channel, websocket_kind_t kind, bytes_t payload) {
    network_t *network = channel->network;
    /* Masks guard caches against scripts in browsers, so here they need only vary. */
    uint32_t mask = (uint32_t)network->bytes_received * 2654435761U;
    network->frame.size = 0;
    websocket_write(&network->frame, kind, payload, (const uint8_t *)&mask);
    send_bytes(channel, buffer_bytes(&network->frame));
}

static void write_json_call(buffer_t *out, const char *token, uint32_t id, const char *method,
                            const ProtobufCMessage *request) {
    buffer_append_text(out, "{");
    if (token) {
        buffer_append_text(out, "\"token\":");
        json_write_string(token, strlen(token), out);
        buffer_append_text(out, ",");
    }
    buffer_printf(out, "\"calls\":[{\"id\":%u,\"method\":\"%s\",\"body\":", id, method);
    json_write(request, JSON_ONE_LINE, out);
    buffer_append_text(out, "}]}");
}

void channel_call(channel_t *channel, const char *token, uint32_t id, const char *method,
                  const ProtobufCMessage *request) {
    network_t *network = channel->network;
    network->payload.size = 0;
    if (network->is_json) {
        write_json_call(&network->payload, token, id, method, request);
    } else {
        network->frame.size = 0;
        message_pack(request, &network->frame);
        Hap__V1__SocketCall call = HAP__V1__SOCKET_CALL__INIT;
        call.id = id;
        call.method = (char *)method;
        call.body = (ProtobufCBinaryData){network->frame.size, network->frame.data};
        Hap__V1__ClientFrame frame = HAP__V1__CLIENT_FRAME__INIT;
        if (token) frame.token = (char *)token;
        frame.calls = (Hap__V1__SocketCall *[]){&call};
        frame.n_calls = 1;
        message_pack(&frame.base, &network->payload);
    }
    send_frame(channel, network->is_json ? WEBSOCKET_TEXT : WEBSOCKET_BINARY,
               buffer_bytes(&network->payload));
}

void channel_leave(channel_t *channel) {
    static const uint8_t normal[2] = {WEBSOCKET_NORMAL >> 8, WEBSOCKET_NORMAL & 0xff};
    if (!channel->is_upgraded) channel_drop(channel);
    if (!channel->is_leaving)
        send_frame(channel, WEBSOCKET_CLOSE, (bytes_t){normal, sizeof normal});
    channel->is_leaving = true;
}

/* Returns how many bytes it has used. */
static size_t read_handshake(channel_t *channel, const uint8_t *input, size_t size) {
    static const char accepted[] = "HTTP/1.1 101";
    const uint8_t *end = memmem(input, size, "\r\n\r\n", 4);
    if (!end && size < HANDSHAKE_SIZE_MAX) return 0;
    if (!end || size < strlen(accepted) || memcmp(input, accepted, strlen(accepted)) != 0) {
        char cause[80];
        const uint8_t *first_end = memchr(input, '\r', size);
        snprintf(cause, sizeof cause, "/ws answered \"%.*s\"",
                 first_end ? (int)(first_end - input) : 0, input);
        cut(channel, cause);
        return size;
    }
    channel->is_upgraded = true;
    channel->opened(channel->context);
    return (size_t)(end + 4 - input);
}

static size_t read_frame(channel_t *channel, uint8_t *input, size_t size) {
    websocket_message_t message;
    if (websocket_read(&channel->reader, input, size, &message) != WEBSOCKET_NO_FAULT) {
        cut(channel, "a frame was malformed");
        return size;
    }
    if (message.consumed == 0) return 0;
    if (message.kind == WEBSOCKET_CLOSE) cut(channel, "the gateway closed it");
    if (message.kind == WEBSOCKET_PING) send_frame(channel, WEBSOCKET_PONG, message.payload);
    bool is_json = message.kind == WEBSOCKET_TEXT;
    if ((is_json || message.kind == WEBSOCKET_BINARY) &&
        !sight_read_frame(message.payload, is_json, channel->kind, channel->seen,
                          channel->context)) {
        cut(channel, "a reply was malformed");
    }
    return message.consumed;
}

static void on_alloc(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    network_t *network = ((channel_t *)handle->data)->network;
    *buffer = (uv_buf_t){(char *)network->input, sizeof network->input};
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer) {
    channel_t *channel = stream->data;
    if (count < 0) cut(channel, uv_strerror((int)count));
    if (count <= 0) return;
    channel->network->bytes_received += (uint64_t)count;
    uint8_t *input = (uint8_t *)buffer->base;
    size_t size = (size_t)count;
    bool continues = channel->partial.size > 0;
    if (continues) {
        buffer_append(&channel->partial, input, size);
        input = channel->partial.data;
        size = channel->partial.size;
    }
    size_t done = 0;
    for (size_t step = 1; step && done < size; done += step) {
        step = channel->is_upgraded ? read_frame(channel, input + done, size - done)
                                    : read_handshake(channel, input + done, size - done);
    }
    if (continues) {
        buffer_consume(&channel->partial, done);
    } else if (done < size) {
        buffer_append(&channel->partial, input + done, size - done);
    }
}

static void on_connected(uv_connect_t *request, int status) {
    channel_t *channel = request->handle->data;
    if (status != 0) {
        cut(channel, uv_strerror(status));
        return;
    }
    buffer_t *out = &channel->network->frame;
    out->size = 0;
    buffer_printf(
        out,
        "GET /ws HTTP/1.1\r\nHost: %s\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Key: SGFwIEhhbGwncyBiZW5jaA==\r\nSec-WebSocket-Version: 13\r\n\r\n",
        channel->network->host);
    uv_read_start(request->handle, on_alloc, on_read);
    send_bytes(channel, buffer_bytes(out));
}

void channel_open(channel_t *channel) {
    network_t *network = channel->network;
    channel->reader.message_size_max = MESSAGE_SIZE_MAX;
    channel->is_started = true;
    network->open_count++;
    uv_tcp_init(network->loop, &channel->tcp);
    uv_tcp_nodelay(&channel->tcp, 1);
    channel->tcp.data = channel;
    int status = uv_tcp_connect(&channel->connecting, &channel->tcp,
                                (const struct sockaddr *)&network->address, on_connected);
    if (status != 0) cut(channel, uv_strerror(status));
}
