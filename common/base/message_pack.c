/* Writes the bytes that protobuf-c would, in one pass. The library measures a message before it
 * writes it, and each nested one again, with several calls for every field. */
#include <assert.h>
#include <string.h>

#include "common/base/message.h"
#include "common/base/wire.h"

/* Most strings are a card, a square or a name, so a loop beats a call to strlen(). */
enum { SHORT_TEXT_SIZE = 8, FIELD_ROOM = WIRE_HEAD_SIZE_MAX + SHORT_TEXT_SIZE };

/* The size of one value in memory, for the field types that proto/ uses. */
static inline size_t field_item_size(ProtobufCType type) {
    static const uint8_t sizes[] = {
        [PROTOBUF_C_TYPE_INT32] = sizeof(int32_t),
        [PROTOBUF_C_TYPE_SINT32] = sizeof(int32_t),
        [PROTOBUF_C_TYPE_UINT32] = sizeof(uint32_t),
        [PROTOBUF_C_TYPE_INT64] = sizeof(int64_t),
        [PROTOBUF_C_TYPE_UINT64] = sizeof(uint64_t),
        [PROTOBUF_C_TYPE_DOUBLE] = sizeof(double),
        [PROTOBUF_C_TYPE_BOOL] = sizeof(protobuf_c_boolean),
        [PROTOBUF_C_TYPE_ENUM] = sizeof(int),
        [PROTOBUF_C_TYPE_STRING] = sizeof(char *),
        [PROTOBUF_C_TYPE_BYTES] = sizeof(ProtobufCBinaryData),
        [PROTOBUF_C_TYPE_MESSAGE] = sizeof(ProtobufCMessage *),
    };
    return sizes[type];
}

static inline wire_type_t field_wire_type(ProtobufCType type) {
    if (type == PROTOBUF_C_TYPE_STRING || type == PROTOBUF_C_TYPE_BYTES ||
        type == PROTOBUF_C_TYPE_MESSAGE) {
        return WIRE_LENGTH;
    }
    return type == PROTOBUF_C_TYPE_DOUBLE ? WIRE_FIXED64 : WIRE_VARINT;
}

static inline uint8_t *room(buffer_t *out) {
    if (out->capacity - out->size < FIELD_ROOM) buffer_reserve(out, FIELD_ROOM);
    return out->data + out->size;
}

/* Leaves one byte for the length, and returns where the content starts. */
static inline size_t open_length(buffer_t *out, uint32_t number) {
    uint8_t *end = room(out);
    return out->size += wire_put_length(end, number, 0);
}

static inline void close_length(buffer_t *out, size_t start) {
    size_t length = out->size - start;
    if (length < 0x80) {
        out->data[start - 1] = (uint8_t)length;
        return;
    }
    uint8_t prefix[WIRE_HEAD_SIZE_MAX];
    size_t extra = wire_put_varint(prefix, length) - 1;
    buffer_reserve(out, extra);
    memmove(out->data + start + extra, out->data + start, length);
    memcpy(out->data + start - 1, prefix, extra + 1);
    out->size += extra;
}

static inline void put_text(buffer_t *out, uint32_t number, const char *text) {
    size_t start = open_length(out, number);
    uint8_t *content = out->data + start;
    size_t size = 0;
    for (; text && text[size] && size < SHORT_TEXT_SIZE; size++) content[size] = text[size];
    out->size += size;
    if (size == SHORT_TEXT_SIZE) buffer_append_text(out, text + size);
    close_length(out, start);
}

/* Without a tag. Returns how many bytes it wrote. */
static inline size_t put_number(uint8_t *out, ProtobufCType type, const void *member) {
    uint64_t wide = 0;
    int32_t narrow = 0;
    if (field_item_size(type) == sizeof wide) {
        memcpy(&wide, member, sizeof wide);
    } else {
        memcpy(&narrow, member, sizeof narrow);
    }
    switch (type) {
    case PROTOBUF_C_TYPE_DOUBLE:
        for (size_t i = 0; i < sizeof wide; i++) out[i] = (uint8_t)(wide >> (8 * i));
        return sizeof wide;
    case PROTOBUF_C_TYPE_UINT32:
        return wire_put_varint(out, (uint32_t)narrow);
    case PROTOBUF_C_TYPE_BOOL:
        return wire_put_varint(out, narrow != 0);
    case PROTOBUF_C_TYPE_SINT32:
        return wire_put_varint(out, (uint32_t)narrow << 1 ^ (narrow < 0 ? UINT32_MAX : 0));
    case PROTOBUF_C_TYPE_INT32:
    case PROTOBUF_C_TYPE_ENUM:
        return wire_put_varint(out, (uint64_t)(int64_t)narrow);
    default:
        assert(type == PROTOBUF_C_TYPE_INT64 || type == PROTOBUF_C_TYPE_UINT64);
        return wire_put_varint(out, wide);
    }
}

static void put_value(buffer_t *out, const ProtobufCFieldDescriptor *field, const void *member) {
    if (field->type == PROTOBUF_C_TYPE_STRING) {
        put_text(out, field->id, *(const char *const *)member);
    } else if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        const ProtobufCMessage *inner = *(const ProtobufCMessage *const *)member;
        size_t start = open_length(out, field->id);
        if (inner) message_pack(inner, out);
        close_length(out, start);
    } else if (field->type == PROTOBUF_C_TYPE_BYTES) {
        const ProtobufCBinaryData *bytes = member;
        wire_append_bytes(out, field->id, (bytes_t){bytes->data, bytes->len});
    } else {
        uint8_t *end = room(out);
        size_t size = wire_put_varint(end, (uint64_t)field->id << 3 | field_wire_type(field->type));
        out->size += size + put_number(end + size, field->type, member);
    }
}

static void put_list(buffer_t *out, const ProtobufCFieldDescriptor *field, const char *items,
                     size_t count) {
    size_t item_size = field_item_size(field->type);
    if (!(field->flags & PROTOBUF_C_FIELD_FLAG_PACKED)) {
        for (size_t i = 0; i < count; i++) put_value(out, field, items + i * item_size);
        return;
    }
    size_t start = open_length(out, field->id);
    for (size_t i = 0; i < count; i++) {
        uint8_t *end = room(out);
        out->size += put_number(end, field->type, items + i * item_size);
    }
    close_length(out, start);
}

static inline bool is_default(ProtobufCType type, const void *member) {
    if (type == PROTOBUF_C_TYPE_STRING) {
        const char *text = *(const char *const *)member;
        return !text || !*text;
    }
    if (type == PROTOBUF_C_TYPE_MESSAGE) return !*(const void *const *)member;
    if (field_item_size(type) == sizeof(uint32_t)) return *(const uint32_t *)member == 0;
    if (type == PROTOBUF_C_TYPE_DOUBLE) return *(const double *)member == 0;
    if (type == PROTOBUF_C_TYPE_BYTES) return ((const ProtobufCBinaryData *)member)->len == 0;
    return *(const uint64_t *)member == 0;
}

static bool is_chosen(const ProtobufCFieldDescriptor *field, const void *choice,
                      const void *member) {
    if (*(const uint32_t *)choice != field->id) return false;
    if (field->type != PROTOBUF_C_TYPE_STRING && field->type != PROTOBUF_C_TYPE_MESSAGE)
        return true;
    const void *pointer = *(const void *const *)member;
    return pointer && pointer != field->default_value;
}

void message_pack(const ProtobufCMessage *message, buffer_t *out) {
    const ProtobufCFieldDescriptor *field = message->descriptor->fields;
    for (unsigned left = message->descriptor->n_fields; left; left--, field++) {
        const void *member = (const char *)message + field->offset;
        const void *quantifier = (const char *)message + field->quantifier_offset;
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            size_t count = *(const size_t *)quantifier;
            if (count) put_list(out, field, *(const char *const *)member, count);
        } else if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF ? is_chosen(field, quantifier, member)
                                                              : !is_default(field->type, member)) {
            put_value(out, field, member);
        }
    }
    for (unsigned i = 0; i < message->n_unknown_fields; i++) {
        const ProtobufCMessageUnknownField *unknown = &message->unknown_fields[i];
        uint8_t *end = room(out);
        out->size += wire_put_varint(end, (uint64_t)unknown->tag << 3 | unknown->wire_type);
        buffer_append(out, unknown->data, unknown->len);
    }
    if (!out->data) buffer_reserve(out, 0);
}
