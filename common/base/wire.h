/* Protobuf's wire form, field by field, for code that passes messages on without unpacking them. */
#pragma once

#include <stdbool.h>

#include "common/base/buffer.h"

typedef enum { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_LENGTH = 2, WIRE_FIXED32 = 5 } wire_type_t;

typedef struct {
    uint32_t number;
    wire_type_t type;
    uint64_t value; /* Of a varint or a fixed field. */
    bytes_t bytes;  /* Of a field with a length. */
} wire_field_t;

/* Reads a bare number of that type from the front of `rest`, as in a packed field. */
bool wire_take_number(bytes_t *rest, wire_type_t type, uint64_t *value);

/* wire_next() without its short cut. */
bool wire_next_any(bytes_t *rest, wire_field_t *field);

/* Takes the first field off `rest`. False at the end, or, leaving `rest` as it was, at a fault. */
static inline bool wire_next(bytes_t *rest, wire_field_t *field) {
    const uint8_t *at = rest->data;
    if (rest->size >= 2 && (at[0] | at[1]) < 0x80 && at[0] >= 8) {
        wire_type_t type = (wire_type_t)(at[0] & 7);
        size_t size = type == WIRE_LENGTH ? at[1] : 0;
        if (type == WIRE_VARINT || (type == WIRE_LENGTH && size <= rest->size - 2)) {
            *field = (wire_field_t){at[0] >> 3, type, at[1] - size, {at + 2, size}};
            *rest = (bytes_t){at + 2 + size, rest->size - 2 - size};
            return true;
        }
    }
    return rest->size > 0 && wire_next_any(rest, field);
}

/* The last field of that number; all zero if there is none. */
wire_field_t wire_find(bytes_t message, uint32_t number);

/* The most that wire_put_number() or wire_put_length() writes. */
enum { WIRE_HEAD_SIZE_MAX = 15 };

/* Each returns how many bytes it wrote. */
static inline size_t wire_put_varint(uint8_t *out, uint64_t value) {
    size_t size = 0;
    for (; value >= 0x80; value >>= 7) out[size++] = (uint8_t)(value | 0x80);
    out[size++] = (uint8_t)value;
    return size;
}

/* A whole field of an integer type. */
static inline size_t wire_put_number(uint8_t *out, uint32_t field, uint64_t value) {
    size_t size = wire_put_varint(out, (uint64_t)field << 3);
    return size + wire_put_varint(out + size, value);
}

/* The head of a string or message field, which `length` bytes must follow. */
static inline size_t wire_put_length(uint8_t *out, uint32_t field, size_t length) {
    size_t size = wire_put_varint(out, (uint64_t)field << 3 | WIRE_LENGTH);
    return size + wire_put_varint(out + size, length);
}

/* Each appends a whole field. */
void wire_append_number(buffer_t *out, uint32_t field, uint64_t value);
void wire_append_bytes(buffer_t *out, uint32_t field, bytes_t bytes);

/* Appends the head of a field, which `length` bytes must follow. */
void wire_append_length(buffer_t *out, uint32_t field, size_t length);
