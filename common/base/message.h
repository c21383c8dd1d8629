/* protobuf-c messages that live in an arena. */
#pragma once

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>

#include "common/base/arena.h"
#include "common/base/buffer.h"
#include "google/protobuf/timestamp.pb-c.h"

/* An empty message: MESSAGE_NEW(arena, hap__v1__view). */
void *message_new(arena_t *arena, const ProtobufCMessageDescriptor *descriptor);
#define MESSAGE_NEW(arena, prefix) message_new(arena, &prefix##__descriptor)

/* NULL if the bytes are no such message. It checks neither UTF-8, unknown fields nor depth, so a
 * client's bytes must pass wire_validate() first. Do not ARENA_PUSH() onto the result's lists. */
void *message_unpack(arena_t *arena, const ProtobufCMessageDescriptor *descriptor, bytes_t bytes);
#define MESSAGE_UNPACK(arena, prefix, bytes) message_unpack(arena, &prefix##__descriptor, bytes)

/* Appends the message's wire form. */
void message_pack(const ProtobufCMessage *message, buffer_t *out);

/* The wire form, in the arena. NULL stands for an empty message. */
bytes_t message_encode(arena_t *arena, const ProtobufCMessage *message);

/* A string field by its name in proto/; "" if the message has no such field. */
const char *message_string(const ProtobufCMessage *message, const char *name);

/* The address of a uint32 field by its name in proto/; NULL if the message has no such field. */
uint32_t *message_number(ProtobufCMessage *message, const char *name);

/* Whether the message has a repeated, message, string or bool field of this name, and that is set.
 */
bool message_has(const ProtobufCMessage *message, const char *name);

/* A deep copy. */
void *message_copy(arena_t *arena, const ProtobufCMessage *message);

/* Between milliseconds since 1970 and a timestamp, where 0 stands for none. */
Google__Protobuf__Timestamp *timestamp_new(arena_t *arena, int64_t time_ms);
int64_t timestamp_ms(const Google__Protobuf__Timestamp *timestamp);
