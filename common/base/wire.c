#include "common/base/wire.h"

/* protobuf-c reads no longer a tag or length. */
enum { PREFIX_SIZE_MAX = 5 };
enum { VARINT_SIZE_MAX = 10 };

static bool take_varint(bytes_t *rest, size_t size_max, uint64_t *value) {
    uint64_t sum = 0;
    for (size_t i = 0; i < rest->size && i < size_max; i++) {
        sum |= (uint64_t)(rest->data[i] & 0x7f) << (7 * i);
        if (rest->data[i] < 0x80) {
            /* Parsers disagree about bits past the 64th, so nobody is given any. */
            if (i == VARINT_SIZE_MAX - 1 && rest->data[i] > 1) return false;
            *value = sum;
            *rest = (bytes_t){rest->data + i + 1, rest->size - i - 1};
            return true;
        }
    }
    return false;
}

bool wire_take_number(bytes_t *rest, wire_type_t type, uint64_t *value) {
    if (type == WIRE_VARINT) return take_varint(rest, VARINT_SIZE_MAX, value);
    size_t size = type == WIRE_FIXED64 ? 8 : 4;
    if ((type != WIRE_FIXED64 && type != WIRE_FIXED32) || rest->size < size) return false;
    *value = 0;
    for (size_t i = 0; i < size; i++) *value |= (uint64_t)rest->data[i] << (8 * i);
    *rest = (bytes_t){rest->data + size, rest->size - size};
    return true;
}

bool wire_next_any(bytes_t *rest, wire_field_t *field) {
    bytes_t left = *rest;
    uint64_t tag = 0;
    if (!take_varint(&left, PREFIX_SIZE_MAX, &tag) || tag < 8 || tag > UINT32_MAX) return false;
    *field = (wire_field_t){.number = (uint32_t)(tag >> 3), .type = (wire_type_t)(tag & 7)};
    if (field->type == WIRE_LENGTH) {
        uint64_t size = 0;
        if (!take_varint(&left, PREFIX_SIZE_MAX, &size) || size > left.size) return false;
        field->bytes = (bytes_t){left.data, size};
        left = (bytes_t){left.data + size, left.size - size};
    } else if (!wire_take_number(&left, field->type, &field->value)) {
        return false;
    }
    *rest = left;
    return true;
}

wire_field_t wire_find(bytes_t message, uint32_t number) {
    wire_field_t found = {0};
    for (wire_field_t field; wire_next(&message, &field);) {
        if (field.number == number) found = field;
    }
    return found;
}

void wire_append_number(buffer_t *out, uint32_t field, uint64_t value) {
    uint8_t *end = buffer_reserve(out, WIRE_HEAD_SIZE_MAX);
    out->size += wire_put_number(end, field, value);
}

void wire_append_length(buffer_t *out, uint32_t field, size_t length) {
    uint8_t *end = buffer_reserve(out, WIRE_HEAD_SIZE_MAX + length);
    out->size += wire_put_length(end, field, length);
}

void wire_append_bytes(buffer_t *out, uint32_t field, bytes_t bytes) {
    wire_append_length(out, field, bytes.size);
    buffer_append(out, bytes.data, bytes.size);
}
