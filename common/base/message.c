#include "common/base/message.h"

enum { MS_PER_SECOND = 1000, NS_PER_MS = 1000000 };

/* The largest block in malloc's per-thread cache. */
enum { USUAL_WIRE_SIZE = 1000 };

void *message_new(arena_t *arena, const ProtobufCMessageDescriptor *descriptor) {
    void *message = arena_alloc(arena, descriptor->sizeof_message);
    descriptor->message_init(message);
    return message;
}

static void *allocate(void *arena, size_t size) {
    return arena_alloc(arena, size);
}

static void leave_to_arena(void *arena, void *memory) {
    (void)arena;
    (void)memory;
}

void *message_unpack(arena_t *arena, const ProtobufCMessageDescriptor *descriptor, bytes_t bytes) {
    ProtobufCAllocator allocator = {allocate, leave_to_arena, arena};
    return protobuf_c_message_unpack(descriptor, &allocator, bytes.size, bytes.data);
}

bytes_t message_encode(arena_t *arena, const ProtobufCMessage *message) {
    if (!message) return (bytes_t){0};
    buffer_t packed = {0};
    buffer_reserve(&packed, USUAL_WIRE_SIZE);
    message_pack(message, &packed);
    bytes_t encoded = {arena_copy(arena, packed.data, packed.size), packed.size};
    buffer_fini(&packed);
    return encoded;
}

const char *message_string(const ProtobufCMessage *message, const char *name) {
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(message->descriptor, name);
    if (!field || field->type != PROTOBUF_C_TYPE_STRING) return "";
    const char *text = *(const char *const *)((const char *)message + field->offset);
    return text ? text : "";
}

uint32_t *message_number(ProtobufCMessage *message, const char *name) {
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(message->descriptor, name);
    if (!field || field->type != PROTOBUF_C_TYPE_UINT32) return NULL;
    return (uint32_t *)((char *)message + field->offset);
}

bool message_has(const ProtobufCMessage *message, const char *name) {
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(message->descriptor, name);
    if (!field) return false;
    const char *base = (const char *)message;
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        return *(const size_t *)(base + field->quantifier_offset) > 0;
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) return *(void *const *)(base + field->offset);
    if (field->type == PROTOBUF_C_TYPE_STRING) return **(char *const *)(base + field->offset);
    return field->type == PROTOBUF_C_TYPE_BOOL &&
           *(const protobuf_c_boolean *)(base + field->offset);
}

void *message_copy(arena_t *arena, const ProtobufCMessage *message) {
    buffer_t packed = {0};
    message_pack(message, &packed);
    void *copy = message_unpack(arena, message->descriptor, buffer_bytes(&packed));
    buffer_fini(&packed);
    return copy;
}

Google__Protobuf__Timestamp *timestamp_new(arena_t *arena, int64_t time_ms) {
    if (time_ms == 0) return NULL;
    Google__Protobuf__Timestamp *timestamp = MESSAGE_NEW(arena, google__protobuf__timestamp);
    timestamp->seconds = time_ms / MS_PER_SECOND;
    timestamp->nanos = (int32_t)(time_ms % MS_PER_SECOND) * NS_PER_MS;
    return timestamp;
}

int64_t timestamp_ms(const Google__Protobuf__Timestamp *timestamp) {
    if (!timestamp) return 0;
    /* Unsigned, so that a wild value from outside wraps instead of overflowing. */
    return (int64_t)((uint64_t)timestamp->seconds * MS_PER_SECOND +
                     (uint64_t)(timestamp->nanos / NS_PER_MS));
}
