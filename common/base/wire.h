/* Protobuf's field heads, for putting a message together from parts that are already encoded. */
#pragma once

#include <stddef.h>
#include <stdint.h>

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
    size_t size = wire_put_varint(out, (uint64_t)field << 3 | 2);
    return size + wire_put_varint(out + size, length);
}
