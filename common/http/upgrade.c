/* A connection that has become a WebSocket. */
#include <string.h>

#include "common/base/refusal.h"
#include "common/http/connection.h"

/* Once a message is this big the next part starts a new one, so that clients can limit the size of
 * what they receive. */
enum { MESSAGE_SIZE_GOAL = 32 * 1024 };

/* A round's events and a view, in JSON. */
enum { USUAL_MESSAGE_SIZE = 7000 };

bool http_upgrade(http_exchange_t *exchange, const http_request_t *request,
                  const http_events_t *events, void *owner) {
    const char *key = http_request_header(request, "sec-websocket-key");
    char accept[WEBSOCKET_ACCEPT_SIZE];
    if (strcmp(request->method, "GET") != 0 || request->is_http_1_0 || request->is_http2 ||
        request->body_too_big || !http_request_lists(request, "upgrade", "websocket") ||
        !http_request_lists(request, "connection", "upgrade") ||
        !http_request_lists(request, "sec-websocket-version", "13") || !key ||
        !websocket_accept(key, accept)) {
        exchange_refuse(exchange, 426, STATUS_INVALID_ARGUMENT,
                        request->is_http2 ? NULL
                                          : "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n",
                        PROBLEM(KEY_HTTP_NOT_A_HANDSHAKE));
        return false;
    }
    http_connection_t *connection = connection_of(exchange);
    buffer_printf(connection_output(connection),
                  "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n"
                  "Connection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n\r\n",
                  accept);
    http_hold(exchange, events, owner);
    connection->state = STATE_SOCKET;
    connection->is_socket = true;
    connection->is_trusted = false;
    connection->frames.masked = true;
    connection->frames.message_size_max = (uint32_t)connection->server->options.body_size_max;
    connection->server->stats.sockets++;
    server_report(connection->server);
    return true;
}

void http_socket_admit(http_exchange_t *exchange) {
    http_connection_t *connection = connection_of(exchange);
    if (connection->is_trusted) return;
    connection->is_trusted = true;
    /* The flush takes it out of QUEUE_SLOW, even if nothing more is read or written. */
    flush_request(connection->server->loop, &connection->flush);
}

buffer_t *http_socket_message(http_exchange_t *exchange, websocket_kind_t kind) {
    http_connection_t *connection = connection_of(exchange);
    if (kind != connection->message_kind || connection->message.size >= MESSAGE_SIZE_GOAL) {
        connection_end_message(connection);
        connection->message_kind = (uint8_t)kind;
        buffer_reserve(&connection->message, USUAL_MESSAGE_SIZE);
        flush_request(connection->server->loop, &connection->flush);
    }
    return &connection->message;
}

static void send_control(http_connection_t *connection, websocket_kind_t kind, bytes_t payload) {
    connection_end_message(connection);
    websocket_write(connection_output(connection), kind, payload, NULL);
}

static void close_socket(http_connection_t *connection, websocket_code_t code, const char *reason) {
    buffer_t payload = {0};
    buffer_append(&payload, (uint8_t[]){(uint8_t)(code >> 8), (uint8_t)code}, 2);
    buffer_append_text(&payload, reason);
    if (connection->state == STATE_SOCKET)
        send_control(connection, WEBSOCKET_CLOSE, buffer_bytes(&payload));
    buffer_fini(&payload);
    connection_finish(connection);
}

void http_socket_close(http_exchange_t *exchange, websocket_code_t code) {
    close_socket(connection_of(exchange), code, "");
}

void upgrade_refuse(http_connection_t *connection, websocket_code_t code, const char *reason) {
    exchange_notify_closed(&connection->exchange);
    close_socket(connection, code, reason);
}

static const char *reason_for(websocket_code_t fault) {
    switch (fault) {
    case WEBSOCKET_PROTOCOL_ERROR:
        return "The frame breaks RFC 6455. A client must mask its frames, and use no extension.";
    case WEBSOCKET_BAD_TEXT:
        return "A text frame must be UTF-8. Send protobuf in binary frames.";
    case WEBSOCKET_TOO_BIG:
        return "The message is too big. Put fewer calls in each frame.";
    default:
        return "";
    }
}

size_t upgrade_read(http_connection_t *connection, uint8_t *input, size_t size) {
    size_t used = 0;
    while (connection->state == STATE_SOCKET) {
        websocket_message_t message;
        websocket_code_t fault =
            websocket_read(&connection->frames, input + used, size - used, &message);
        if (fault || message.kind == WEBSOCKET_CLOSE) {
            upgrade_refuse(connection, fault ? fault : WEBSOCKET_NORMAL, reason_for(fault));
        } else if (message.consumed == 0) {
            break;
        } else if (message.kind == WEBSOCKET_PING) {
            send_control(connection, WEBSOCKET_PONG, message.payload);
        } else if (message.kind == WEBSOCKET_TEXT || message.kind == WEBSOCKET_BINARY) {
            connection->exchange.events->message(connection->exchange.owner, message.kind,
                                                 message.payload);
        }
        used += message.consumed;
    }
    return used;
}
