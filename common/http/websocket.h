/* WebSocket framing (RFC 6455) without I/O, for servers and clients. No extensions. */
#pragma once

#include <stdbool.h>

#include "common/base/buffer.h"

typedef enum {
    WEBSOCKET_NONE = 0, /* On the wire, a continuation. */
    WEBSOCKET_TEXT = 1,
    WEBSOCKET_BINARY = 2,
    WEBSOCKET_CLOSE = 8,
    WEBSOCKET_PING = 9,
    WEBSOCKET_PONG = 10,
} websocket_kind_t;

typedef enum {
    WEBSOCKET_NO_FAULT = 0,
    WEBSOCKET_NORMAL = 1000,
    WEBSOCKET_GOING_AWAY = 1001,
    WEBSOCKET_PROTOCOL_ERROR = 1002,
    WEBSOCKET_BAD_TEXT = 1007,
    WEBSOCKET_POLICY = 1008,
    WEBSOCKET_TOO_BIG = 1009,
} websocket_code_t;

enum { WEBSOCKET_HEADER_MAX = 14, WEBSOCKET_KEY_LENGTH = 24, WEBSOCKET_ACCEPT_SIZE = 29 };

/* Zero it, then set the first two fields. Holds memory only while a message is in fragments. */
typedef struct {
    uint32_t message_size_max;
    bool masked; /* True on a server, since clients mask their frames. */
    uint8_t fragments_kind;
    buffer_t fragments;
} websocket_reader_t;

typedef struct {
    websocket_kind_t kind; /* NONE if the frame was a fragment that ends no message. */
    bytes_t payload;       /* Valid until the reader or the input is next used. */
    size_t consumed;       /* The frame's size; 0 if the input holds no whole frame yet. */
} websocket_message_t;

void websocket_reader_fini(websocket_reader_t *reader);

/* Reads the first frame of `input`, unmasking it in place. On a fault it returns the code with
 * which to close the connection. */
MUST_CHECK websocket_code_t websocket_read(websocket_reader_t *reader, uint8_t *input, size_t size,
                                           websocket_message_t *message);

/* Writes the header of a server's frame, and returns its size. */
size_t websocket_header(uint8_t header[WEBSOCKET_HEADER_MAX], websocket_kind_t kind, size_t size);

/* Appends a whole frame. `mask` is four random bytes from a client, and NULL from a server. */
void websocket_write(buffer_t *out, websocket_kind_t kind, bytes_t payload, const uint8_t *mask);

/* The Sec-WebSocket-Accept that answers a Sec-WebSocket-Key. False if that is no key. */
bool websocket_accept(const char *key, char accept[WEBSOCKET_ACCEPT_SIZE]);
