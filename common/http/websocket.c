#include "common/http/websocket.h"

#include <sha1.h>
#include <sodium.h>
#include <string.h>

#include "common/base/utf8.h"

enum {
    FINAL_BIT = 0x80,
    RESERVED_BITS = 0x70,
    KIND_BITS = 0x0f,
    MASK_BIT = 0x80,
    MASK_SIZE = 4,
    SHORT_SIZE_MAX = 125,
    SIZE_IN_2_BYTES = 126,
    SIZE_IN_8_BYTES = 127,
};

void websocket_reader_fini(websocket_reader_t *reader) {
    buffer_fini(&reader->fragments);
    reader->fragments_kind = WEBSOCKET_NONE;
}

static void apply_mask(uint8_t *data, size_t size, const uint8_t mask[MASK_SIZE]) {
    uint32_t key;
    memcpy(&key, mask, sizeof key);
    size_t at = 0;
    for (uint32_t word; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, data + at, sizeof word);
        word ^= key;
        memcpy(data + at, &word, sizeof word);
    }
    for (; at < size; at++) data[at] ^= mask[at % MASK_SIZE];
}

static bool start_is_valid(const websocket_reader_t *reader, const uint8_t *start) {
    if ((start[0] & RESERVED_BITS) || (bool)(start[1] & MASK_BIT) != reader->masked) return false;
    switch (start[0] & KIND_BITS) {
    case WEBSOCKET_NONE:
        return reader->fragments_kind != WEBSOCKET_NONE;
    case WEBSOCKET_TEXT:
    case WEBSOCKET_BINARY:
        return reader->fragments_kind == WEBSOCKET_NONE;
    case WEBSOCKET_CLOSE:
    case WEBSOCKET_PING:
    case WEBSOCKET_PONG:
        return (start[0] & FINAL_BIT) && (start[1] & ~MASK_BIT) <= SHORT_SIZE_MAX;
    default:
        return false;
    }
}

static websocket_code_t check_payload(const websocket_message_t *message) {
    bytes_t text = message->payload;
    if (message->kind == WEBSOCKET_CLOSE && text.size) {
        unsigned code = text.size < 2 ? 0 : (unsigned)text.data[0] << 8 | text.data[1];
        bool may_be_sent = (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014) ||
                           (code >= 3000 && code <= 4999);
        if (!may_be_sent) return WEBSOCKET_PROTOCOL_ERROR;
        text = (bytes_t){text.data + 2, text.size - 2};
    } else if (message->kind != WEBSOCKET_TEXT) {
        return WEBSOCKET_NO_FAULT;
    }
    return utf8_is_valid((const char *)text.data, text.size) ? WEBSOCKET_NO_FAULT
                                                             : WEBSOCKET_BAD_TEXT;
}

static void gather(websocket_reader_t *reader, bool is_final, websocket_message_t *message) {
    if (message->kind != WEBSOCKET_NONE) reader->fragments_kind = (uint8_t)message->kind;
    buffer_append(&reader->fragments, message->payload.data, message->payload.size);
    message->kind = is_final ? reader->fragments_kind : WEBSOCKET_NONE;
    if (!is_final) return;
    if (reader->fragments.size) message->payload = buffer_bytes(&reader->fragments);
    reader->fragments_kind = WEBSOCKET_NONE;
}

websocket_code_t websocket_read(websocket_reader_t *reader, uint8_t *input, size_t size,
                                websocket_message_t *message) {
    *message = (websocket_message_t){0};
    if (reader->fragments.data && !reader->fragments_kind) buffer_fini(&reader->fragments);
    if (size < 2) return WEBSOCKET_NO_FAULT;
    if (!start_is_valid(reader, input)) return WEBSOCKET_PROTOCOL_ERROR;

    uint64_t length = input[1] & ~MASK_BIT;
    size_t length_size = length == SIZE_IN_8_BYTES ? 8 : length == SIZE_IN_2_BYTES ? 2 : 0;
    size_t header_size = 2 + length_size + (reader->masked ? MASK_SIZE : 0);
    if (size < header_size) return WEBSOCKET_NO_FAULT;
    for (size_t i = 0; i < length_size; i++) length = (i ? length << 8 : 0) | input[2 + i];

    websocket_kind_t kind = input[0] & KIND_BITS;
    if (kind < WEBSOCKET_CLOSE && length > reader->message_size_max - reader->fragments.size) {
        return WEBSOCKET_TOO_BIG;
    }
    if (size - header_size < length) return WEBSOCKET_NO_FAULT;
    uint8_t *payload = input + header_size;
    if (reader->masked) apply_mask(payload, length, payload - MASK_SIZE);
    *message = (websocket_message_t){kind, {payload, length}, header_size + length};
    bool is_final = input[0] & FINAL_BIT;
    if (!is_final || kind == WEBSOCKET_NONE) gather(reader, is_final, message);
    return check_payload(message);
}

size_t websocket_header(uint8_t header[WEBSOCKET_HEADER_MAX], websocket_kind_t kind, size_t size) {
    size_t length_size = size <= SHORT_SIZE_MAX ? 0 : size <= UINT16_MAX ? 2 : 8;
    header[0] = FINAL_BIT | kind;
    header[1] = length_size == 8 ? SIZE_IN_8_BYTES : length_size ? SIZE_IN_2_BYTES : (uint8_t)size;
    for (size_t i = 0; i < length_size; i++) {
        header[2 + i] = (uint8_t)((uint64_t)size >> (8 * (length_size - 1 - i)));
    }
    return 2 + length_size;
}

void websocket_write(buffer_t *out, websocket_kind_t kind, bytes_t payload, const uint8_t *mask) {
    uint8_t *header = buffer_reserve(out, WEBSOCKET_HEADER_MAX + payload.size);
    out->size += websocket_header(header, kind, payload.size);
    if (mask) {
        header[1] |= MASK_BIT;
        buffer_append(out, mask, MASK_SIZE);
    }
    buffer_append(out, payload.data, payload.size);
    if (mask) apply_mask(out->data + out->size - payload.size, payload.size, mask);
}

bool websocket_accept(const char *key, char accept[WEBSOCKET_ACCEPT_SIZE]) {
    static const char protocol_id[] = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    if (strlen(key) != WEBSOCKET_KEY_LENGTH) return false;
    uint8_t digest[SHA1_DIGEST_LENGTH];
    SHA1_CTX context;
    SHA1Init(&context);
    SHA1Update(&context, (const uint8_t *)key, WEBSOCKET_KEY_LENGTH);
    SHA1Update(&context, (const uint8_t *)protocol_id, sizeof protocol_id - 1);
    SHA1Final(digest, &context);
    sodium_bin2base64(accept, WEBSOCKET_ACCEPT_SIZE, digest, sizeof digest,
                      sodium_base64_VARIANT_ORIGINAL);
    return true;
}
