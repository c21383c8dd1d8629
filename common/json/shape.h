/* A shape is what the codec precomputes from a message's descriptor. Private to common/json. */
#pragma once

#include <protobuf-c/protobuf-c.h>

#include "common/base/refusal.h"
#include "common/base/wire.h"
#include "common/json/memo.h"

/* A set of a message's fields fits a uint64_t. A oneof counts as one field, however many members
 * it has, since at most one of them is set. */
enum { SHAPE_FIELDS_MAX = 64, SHAPE_KEY_SIZE = 32, SHAPE_INDEXED_NUMBERS = 64 };

typedef struct {
    char key[SHAPE_KEY_SIZE]; /* The camelCase name in quotes, and a colon. */
    size_t key_length;
    char name[SHAPE_KEY_SIZE]; /* In camelCase. */
    uint64_t bit;              /* Its place in a set of the message's fields. */
    uint64_t conflicts;        /* The same bit, or 0 if the field is repeated. */
    ProtobufCType type;
    wire_type_t wire_type; /* Of one value. */
    bool repeated;
    const struct shape *message;
    const ProtobufCFieldDescriptor *descriptor;
    memo_t *memo; /* For a list of strings or messages, and for a time. */
} shape_field_t;

typedef struct shape {
    const ProtobufCMessageDescriptor *descriptor;
    bool is_timestamp;
    const shape_field_t *by_number[SHAPE_INDEXED_NUMBERS];
    size_t field_count;
    shape_field_t fields[];
} shape_t;

/* Lasts as long as the process. Not for use from two threads. */
const shape_t *shape_of(const ProtobufCMessageDescriptor *descriptor);

/* NULL if the message has no such field. */
static inline const shape_field_t *shape_field(const shape_t *shape, uint32_t number) {
    if (number < SHAPE_INDEXED_NUMBERS) return shape->by_number[number];
    const ProtobufCFieldDescriptor *found =
        protobuf_c_message_descriptor_get_field(shape->descriptor, number);
    return found ? &shape->fields[found - shape->descriptor->fields] : NULL;
}

/* Whether the field can come with this wire type: its own, or a packed list's. */
static inline bool shape_takes(const shape_field_t *field, wire_type_t type) {
    return type == field->wire_type || (field->repeated && type == WIRE_LENGTH);
}

/* Whether two names are the same but for letter case, spaces, '_' and '-'. */
bool shape_names_agree(const char *one, size_t one_length, const char *other, size_t other_length);

/* One step of the path from the outermost message to a value, such as `seats[2]`. */
typedef struct path {
    const struct path *parent;
    const char *name; /* NULL for an item of a list. */
    size_t index;
} path_t;

/* Appends the whole path, such as "seats[2].name"; nothing for NULL. */
void path_write(const path_t *path, buffer_t *out);

/* Refuses the field at `path`, or the whole message if that is NULL. Returns INVALID_ARGUMENT. */
status_t path_refuse(const path_t *path, phrase_key_t key, const params_t *params,
                     problem_t *problem);
