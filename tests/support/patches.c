#include "tests/support/patches.h"

#include <assert.h>
#include <ctype.h>

static size_t member_size(const ProtobufCFieldDescriptor *field) {
    bool is_wide = field->label == PROTOBUF_C_LABEL_REPEATED ||
                   field->type == PROTOBUF_C_TYPE_STRING ||
                   field->type == PROTOBUF_C_TYPE_MESSAGE || field->type == PROTOBUF_C_TYPE_DOUBLE;
    return is_wide ? sizeof(uint64_t) : sizeof(uint32_t);
}

static void copy_field(void *to, const void *from, const ProtobufCFieldDescriptor *field) {
    memcpy((char *)to + field->offset, (const char *)from + field->offset, member_size(field));
    if (field->label != PROTOBUF_C_LABEL_REPEATED) return;
    unsigned count = field->quantifier_offset;
    memcpy((char *)to + count, (const char *)from + count, sizeof(size_t));
}

static void clear_field(ProtobufCMessage *message, const char *json_name, arena_t *arena) {
    char *name = arena_alloc(arena, 2 * strlen(json_name) + 1);
    for (char *end = name; *json_name; json_name++) {
        if (isupper((unsigned char)*json_name)) *end++ = '_';
        *end++ = (char)tolower((unsigned char)*json_name);
    }
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(message->descriptor, name);
    assert(field);
    copy_field(message, message_new(arena, message->descriptor), field);
}

/* An unpacked message differs from a new one in just the fields that it has. */
static void copy_set_fields(ProtobufCMessage *to, const ProtobufCMessage *from, arena_t *arena) {
    const ProtobufCMessageDescriptor *type = from->descriptor;
    const char *empty = message_new(arena, type);
    for (const ProtobufCFieldDescriptor *field = type->fields;
         field < type->fields + type->n_fields; field++) {
        const char *member = (const char *)from + field->offset;
        if (memcmp(member, empty + field->offset, member_size(field)) != 0)
            copy_field(to, from, field);
    }
}

Hap__V1__View *patch_apply(const Hap__V1__View *view, const Hap__V1__ViewPatch *patch,
                           arena_t *arena) {
    Hap__V1__View *next = arena_copy(arena, view, sizeof *view);
    if (view->you) next->you = arena_copy(arena, view->you, sizeof *view->you);
    for (size_t i = 0; i < patch->n_cleared; i++) {
        if (strncmp(patch->cleared[i], "you.", 4) == 0)
            clear_field(&next->you->base, patch->cleared[i] + 4, arena);
        else
            clear_field(&next->base, patch->cleared[i], arena);
    }
    Hap__V1__View changed = *patch->changed;
    assert(changed.n_seats == patch->n_seat_indexes);
    next->seats = arena_copy(arena, view->seats, view->n_seats * sizeof *view->seats);
    for (size_t i = 0; i < changed.n_seats; i++) {
        assert(patch->seat_indexes[i] < view->n_seats);
        next->seats[patch->seat_indexes[i]] = changed.seats[i];
    }
    if (changed.you && !next->you) next->you = MESSAGE_NEW(arena, hap__v1__player);
    if (changed.you) copy_set_fields(&next->you->base, &changed.you->base, arena);
    changed.seats = NULL;
    changed.you = NULL;
    copy_set_fields(&next->base, &changed.base, arena);
    return next;
}

bool views_are_equal(const Hap__V1__View *a, const Hap__V1__View *b, arena_t *arena) {
    bytes_t first = message_encode(arena, message_copy(arena, &a->base));
    bytes_t second = message_encode(arena, message_copy(arena, &b->base));
    return first.size == second.size && memcmp(first.data, second.data, first.size) == 0;
}
