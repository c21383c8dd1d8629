/* Reads a plain encoding in one pass. Whatever is out of the ordinary (an unknown field, a message
 * in pieces, a fault) is left to protobuf-c, which takes three passes and has the last word. */
#include <string.h>

#include "common/base/message.h"
#include "common/base/message_field.h"

enum { PLAIN_DEPTH_MAX = 16 };

static void *read_plain(arena_t *arena, const ProtobufCMessageDescriptor *type, bytes_t bytes,
                        unsigned depth);

static const ProtobufCFieldDescriptor *find_field(const ProtobufCMessageDescriptor *type,
                                                  uint32_t number) {
    if (number <= type->n_fields && type->fields[number - 1].id == number) {
        return &type->fields[number - 1];
    }
    return protobuf_c_message_descriptor_get_field(type, number);
}

static void set_number(void *member, ProtobufCType type, uint64_t value) {
    uint32_t narrow = (uint32_t)value;
    if (type == PROTOBUF_C_TYPE_SINT32) narrow = narrow >> 1 ^ (0 - (narrow & 1));
    if (type == PROTOBUF_C_TYPE_BOOL) narrow = value != 0;
    if (field_item_size(type) == sizeof value) {
        memcpy(member, &value, sizeof value);
    } else {
        memcpy(member, &narrow, sizeof narrow);
    }
}

static bool set_value(arena_t *arena, void *member, const ProtobufCFieldDescriptor *field,
                      const wire_field_t *value, unsigned depth) {
    bytes_t bytes = value->bytes;
    if (field->type == PROTOBUF_C_TYPE_STRING) {
        *(char **)member = arena_text(arena, (const char *)bytes.data, bytes.size);
    } else if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        *(void **)member = read_plain(arena, field->descriptor, bytes, depth + 1);
        return *(void **)member != NULL;
    } else if (field->type == PROTOBUF_C_TYPE_BYTES) {
        *(ProtobufCBinaryData *)member = (ProtobufCBinaryData){
            bytes.size, bytes.size ? arena_copy(arena, bytes.data, bytes.size) : NULL};
    } else {
        set_number(member, field->type, value->value);
    }
    return true;
}

static void *add_item(arena_t *arena, char *message, const ProtobufCFieldDescriptor *field) {
    size_t *count = (size_t *)(message + field->quantifier_offset);
    char **items = (char **)(message + field->offset);
    size_t item_size = field_item_size(field->type);
    *items = arena_grow(arena, *items, *count, item_size);
    return *items + (*count)++ * item_size;
}

static bool add_packed(arena_t *arena, char *message, const ProtobufCFieldDescriptor *field,
                       bytes_t rest) {
    for (uint64_t number; rest.size;) {
        if (!wire_take_number(&rest, field_wire_type(field->type), &number)) return false;
        set_number(add_item(arena, message, field), field->type, number);
    }
    return true;
}

static bool read_field(arena_t *arena, char *message, const ProtobufCFieldDescriptor *field,
                       const wire_field_t *value, unsigned depth) {
    bool is_list = field->label == PROTOBUF_C_LABEL_REPEATED;
    if (value->type != field_wire_type(field->type)) {
        return is_list && value->type == WIRE_LENGTH && field->type != PROTOBUF_C_TYPE_BOOL &&
               add_packed(arena, message, field, value->bytes);
    }
    if (field->type == PROTOBUF_C_TYPE_BOOL && value->value != 1) return false;
    if (is_list) return set_value(arena, add_item(arena, message, field), field, value, depth);

    void *member = message + field->offset;
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
        uint32_t *choice = (uint32_t *)(message + field->quantifier_offset);
        if (*choice) return false;
        *choice = field->id;
    } else if (field->type == PROTOBUF_C_TYPE_MESSAGE && *(void **)member) {
        return false;
    }
    return set_value(arena, member, field, value, depth);
}

static void *read_plain(arena_t *arena, const ProtobufCMessageDescriptor *type, bytes_t bytes,
                        unsigned depth) {
    if (depth == PLAIN_DEPTH_MAX) return NULL;
    char *message = message_new(arena, type);
    for (wire_field_t value; wire_next(&bytes, &value);) {
        const ProtobufCFieldDescriptor *field = find_field(type, value.number);
        if (!field || !read_field(arena, message, field, &value, depth)) return NULL;
    }
    return bytes.size == 0 ? message : NULL;
}

static void *allocate(void *arena, size_t size) {
    return arena_alloc(arena, size);
}

static void leave_to_arena(void *arena, void *memory) {
    (void)arena;
    (void)memory;
}

void *message_unpack(arena_t *arena, const ProtobufCMessageDescriptor *descriptor, bytes_t bytes) {
    void *message = read_plain(arena, descriptor, bytes, 0);
    if (message) return message;
    ProtobufCAllocator allocator = {allocate, leave_to_arena, arena};
    return protobuf_c_message_unpack(descriptor, &allocator, bytes.size, bytes.data);
}
