#include "common/json/canonical.h"

#include "common/base/utf8.h"
#include "common/json/json.h"
#include "common/json/shape.h"
#include "common/json/validate.h"

enum { GROUP_START = 3, GROUP_END = 4, TAG_SIZE_MAX = 5 };

/* What has been read of a message so far. The items of its lists are kept apart from its single
 * fields, so that looking for one of those never takes more than SHAPE_FIELDS_MAX steps. */
typedef struct {
    struct value *singles;
    struct value *first_item, *last_item;
} draft_t;

typedef struct value {
    struct value *next;
    const shape_field_t *field;
    bytes_t wire;  /* The whole field as it came, unless it is a message. */
    draft_t inner; /* If it is a message. */
} value_t;

static bool take_tag(bytes_t *rest, uint64_t *tag) {
    size_t size = rest->size;
    return wire_take_number(rest, WIRE_VARINT, tag) && size - rest->size <= TAG_SIZE_MAX &&
           *tag >= 8 && *tag <= UINT32_MAX;
}

/* Takes a group, with those inside it, off the front of `rest`. */
static bool skip_group(bytes_t *rest, unsigned depth) {
    uint64_t start = 0;
    if (depth == MESSAGE_DEPTH_MAX || !take_tag(rest, &start) || (start & 7) != GROUP_START)
        return false;
    for (;;) {
        for (wire_field_t field; wire_next(rest, &field);) continue;
        bytes_t after = *rest;
        uint64_t tag = 0;
        if (take_tag(&after, &tag) && (tag & 7) == GROUP_END) {
            *rest = after;
            return tag >> 3 == start >> 3;
        }
        if (!skip_group(rest, depth + 1)) return false;
    }
}

/* Where the field's next value goes: a new item of its list, or the place that it shares with its
 * earlier values and with the rest of its oneof. */
static value_t *place_of(arena_t *arena, draft_t *draft, const shape_field_t *field) {
    value_t **link = &draft->singles;
    if (field->repeated) link = draft->last_item ? &draft->last_item->next : &draft->first_item;
    while (*link && !((*link)->field->bit & field->conflicts)) link = &(*link)->next;
    if (!*link) *link = ARENA_ARRAY(arena, value_t, 1);
    value_t *value = *link;
    if (value->field != field) *value = (value_t){.next = value->next, .field = field};
    if (field->repeated) draft->last_item = value;
    return value;
}

static status_t merge(arena_t *arena, const shape_t *shape, bytes_t rest, draft_t *draft,
                      const path_t *path, unsigned depth, problem_t *problem) {
    if (depth == MESSAGE_DEPTH_MAX)
        return path_refuse(path, KEY_PROTOBUF_TOO_DEEP, PARAMS(), problem);
    while (rest.size) {
        bytes_t before = rest;
        wire_field_t given;
        if (!wire_next(&rest, &given)) {
            if (skip_group(&rest, depth)) continue;
            return path_refuse(path, KEY_PROTOBUF_BROKEN, PARAMS(.value = shape->descriptor->name),
                               problem);
        }
        const shape_field_t *field = shape_field(shape, given.number);
        /* Protobuf's own parsers take a field of another wire type for an unknown one. */
        if (!field || !shape_takes(field, given.type)) continue;
        path_t inner = {.parent = path, .name = field->name};
        /* Bad UTF-8 spoils a message even where a later value would replace it. */
        if (field->type == PROTOBUF_C_TYPE_STRING &&
            !utf8_is_valid((const char *)given.bytes.data, given.bytes.size)) {
            return path_refuse(&inner, KEY_PROTOBUF_NOT_UTF8, PARAMS(), problem);
        }
        value_t *value = place_of(arena, draft, field);
        if (field->message)
            TRY(merge(arena, field->message, given.bytes, &value->inner, &inner, depth + 1,
                      problem));
        else
            value->wire = (bytes_t){before.data, before.size - rest.size};
    }
    return STATUS_OK;
}

static void write_draft(const draft_t *draft, buffer_t *out);

static void write_values(const value_t *value, buffer_t *out) {
    for (; value; value = value->next) {
        if (!value->field->message) {
            buffer_append(out, value->wire.data, value->wire.size);
            continue;
        }
        buffer_t inner = {0};
        write_draft(&value->inner, &inner);
        wire_append_bytes(out, value->field->descriptor->id, buffer_bytes(&inner));
        buffer_fini(&inner);
    }
}

static void write_draft(const draft_t *draft, buffer_t *out) {
    write_values(draft->singles, out);
    write_values(draft->first_item, out);
}

status_t wire_canonicalize(arena_t *arena, const ProtobufCMessageDescriptor *descriptor,
                           bytes_t *wire, problem_t *problem) {
    if (wire_validate(descriptor, *wire, NULL) == STATUS_OK) return STATUS_OK;
    draft_t draft = {0};
    TRY(merge(arena, shape_of(descriptor), *wire, &draft, NULL, 0, problem));
    buffer_t out = {0};
    write_draft(&draft, &out);
    *wire = (bytes_t){arena_copy(arena, out.data, out.size), out.size};
    buffer_fini(&out);
    return wire_validate(descriptor, *wire, problem);
}
