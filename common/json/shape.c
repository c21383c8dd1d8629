#include "common/json/shape.h"

#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "common/base/memory.h"

enum { SHAPES_MAX = 1021 };

/* By the descriptor's address, with linear probing. */
static shape_t *shapes[SHAPES_MAX];

/* Only the types that proto/ may use; a test walks every message. */
static wire_type_t wire_type_of(ProtobufCType type) {
    switch (type) {
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_BYTES:
    case PROTOBUF_C_TYPE_MESSAGE:
        return WIRE_LENGTH;
    case PROTOBUF_C_TYPE_DOUBLE:
        return WIRE_FIXED64;
    default:
        assert(type == PROTOBUF_C_TYPE_INT32 || type == PROTOBUF_C_TYPE_SINT32 ||
               type == PROTOBUF_C_TYPE_UINT32 || type == PROTOBUF_C_TYPE_INT64 ||
               type == PROTOBUF_C_TYPE_UINT64 || type == PROTOBUF_C_TYPE_BOOL ||
               type == PROTOBUF_C_TYPE_ENUM);
        return WIRE_VARINT;
    }
}

static void name_field(shape_field_t *field, const char *original) {
    size_t length = 0;
    for (const char *at = original; *at; at++) {
        assert(length + sizeof "\"\":" < SHAPE_KEY_SIZE);
        bool starts_word = at > original && at[-1] == '_';
        if (*at != '_') field->name[length++] = starts_word ? (char)toupper(*at) : *at;
    }
    field->key[0] = '"';
    memcpy(field->key + 1, field->name, length);
    memcpy(field->key + 1 + length, "\":", sizeof "\":");
    field->key_length = length + strlen("\"\":");
}

/* The bit of an earlier member of the field's oneof, or else the next that is free. */
static uint64_t choose_bit(const shape_t *shape, const shape_field_t *field, unsigned *bit_count) {
    for (const shape_field_t *other = shape->fields; other < field; other++)
        if ((other->descriptor->flags & field->descriptor->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) &&
            other->descriptor->quantifier_offset == field->descriptor->quantifier_offset)
            return other->bit;
    assert(*bit_count < SHAPE_FIELDS_MAX);
    return UINT64_C(1) << (*bit_count)++;
}

static void fill(shape_t *shape) {
    const ProtobufCMessageDescriptor *message = shape->descriptor;
    shape->is_timestamp = strcmp(message->name, "google.protobuf.Timestamp") == 0;
    shape->field_count = message->n_fields;
    unsigned bit_count = 0;
    for (size_t i = 0; i < shape->field_count; i++) {
        const ProtobufCFieldDescriptor *descriptor = &message->fields[i];
        shape_field_t *field = &shape->fields[i];
        name_field(field, descriptor->name);
        field->descriptor = descriptor;
        field->type = descriptor->type;
        field->wire_type = wire_type_of(descriptor->type);
        field->repeated = descriptor->label == PROTOBUF_C_LABEL_REPEATED;
        field->bit = choose_bit(shape, field, &bit_count);
        if (!field->repeated) field->conflicts = field->bit;
        if (field->type == PROTOBUF_C_TYPE_MESSAGE)
            field->message = shape_of(descriptor->descriptor);
        if (field->repeated ? field->wire_type == WIRE_LENGTH
                            : field->message && field->message->is_timestamp) {
            field->memo = memory_new(sizeof *field->memo);
        }
        if (descriptor->id < SHAPE_INDEXED_NUMBERS) shape->by_number[descriptor->id] = field;
    }
}

const shape_t *shape_of(const ProtobufCMessageDescriptor *descriptor) {
    size_t slot = (uintptr_t)descriptor % SHAPES_MAX;
    for (size_t tried = 0; shapes[slot]; tried++, slot = (slot + 1) % SHAPES_MAX) {
        if (shapes[slot]->descriptor == descriptor) return shapes[slot];
        assert(tried < SHAPES_MAX);
    }
    shape_t *shape = memory_new(sizeof *shape + descriptor->n_fields * sizeof shape->fields[0]);
    shape->descriptor = descriptor;
    shapes[slot] = shape; /* Stored before it is filled, as a message may contain its own type. */
    fill(shape);
    return shape;
}

static size_t skip_filler(const char *name, size_t length, size_t at) {
    static const char no_break_space[] = "\xc2\xa0";
    while (at < length) {
        bool is_wide = length - at >= 2 && memcmp(name + at, no_break_space, 2) == 0;
        if (!is_wide && !isspace((unsigned char)name[at]) && name[at] != '_' && name[at] != '-')
            break;
        at += is_wide ? 2 : 1;
    }
    return at;
}

bool shape_names_agree(const char *one, size_t one_length, const char *other, size_t other_length) {
    for (size_t i = 0, j = 0;; i++, j++) {
        i = skip_filler(one, one_length, i);
        j = skip_filler(other, other_length, j);
        if (i == one_length || j == other_length) return i == one_length && j == other_length;
        if (tolower((unsigned char)one[i]) != tolower((unsigned char)other[j])) return false;
    }
}

void path_write(const path_t *path, buffer_t *out) {
    if (!path) return;
    path_write(path->parent, out);
    if (path->name) {
        buffer_printf(out, "%s%.60s", path->parent ? "." : "", path->name);
    } else {
        buffer_printf(out, "[%zu]", path->index);
    }
}

status_t path_refuse(const path_t *path, phrase_key_t key, const params_t *params,
                     problem_t *problem) {
    problem_refuse(problem, STATUS_INVALID_ARGUMENT, key, params);
    if (!path) return STATUS_INVALID_ARGUMENT;
    buffer_t text = {0};
    path_write(path, &text);
    problem_in_field(problem, STATUS_INVALID_ARGUMENT, "%s", buffer_text(&text));
    buffer_fini(&text);
    return STATUS_INVALID_ARGUMENT;
}
