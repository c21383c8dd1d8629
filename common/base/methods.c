#include "common/base/methods.h"

#include "common/base/memory.h"

phrase_t **sender_phrases(unsigned senders, arena_t *arena, size_t *count) {
    static const phrase_key_t keys[] = {
        [HAP__V1__SENDER__SENDER_API_KEY] = KEY_SENDER_API_KEY,
        [HAP__V1__SENDER__SENDER_USER] = KEY_SENDER_USER,
        [HAP__V1__SENDER__SENDER_HOST] = KEY_SENDER_HOST,
        [HAP__V1__SENDER__SENDER_SEAT] = KEY_SENDER_SEAT,
        [HAP__V1__SENDER__SENDER_SPECTATOR] = KEY_SENDER_SPECTATOR,
        [HAP__V1__SENDER__SENDER_CLAIM] = KEY_SENDER_CLAIM,
        [HAP__V1__SENDER__SENDER_SERVER] = KEY_SENDER_SERVER,
        [HAP__V1__SENDER__SENDER_MODERATOR] = KEY_SENDER_MODERATOR,
    };
    if (senders & BY_TOKEN) senders &= BY_TOKEN;
    phrase_t **phrases = ARENA_ARRAY(arena, phrase_t *, COUNT_OF(keys));
    *count = 0;
    for (unsigned sender = 0; sender < COUNT_OF(keys); sender++)
        if (keys[sender] && (senders & 1U << sender))
            phrases[(*count)++] = PHRASE_NEW(arena, keys[sender]);
    return phrases;
}

const method_spec_t *method_of_request(const ProtobufCMessageDescriptor *request) {
    for (size_t i = 0; i < method_spec_count; i++)
        if (method_specs[i].request == request) return &method_specs[i];
    return NULL;
}

static Hap__V1__Holds holds_of(const ProtobufCMessageDescriptor *message, uint32_t number) {
    const marked_field_t *row = marked_fields;
    while (row->message && (row->message != message || row->number != number)) row++;
    return row->holds;
}

/* Whether a field that is not repeated has a value of a type that can be marked or hold marks. */
static bool has_content(const ProtobufCFieldDescriptor *field, const void *member) {
    if (field->type == PROTOBUF_C_TYPE_STRING) {
        const char *text = *(char *const *)member;
        return text && text[0];
    }
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) return *(void *const *)member != NULL;
    return field->type == PROTOBUF_C_TYPE_BYTES;
}

void marked_values_each(ProtobufCMessage *message, marked_value_fn *visit, void *context) {
    for (unsigned i = 0; message && i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        void *quantifier = (char *)message + field->quantifier_offset;
        bool is_in_oneof = field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF;
        if (is_in_oneof && *(const uint32_t *)quantifier != field->id) continue;

        void **values = (void **)((char *)message + field->offset);
        bool is_repeated = field->label == PROTOBUF_C_LABEL_REPEATED;
        size_t count = is_repeated ? *(const size_t *)quantifier : has_content(field, values);
        if (count == 0) continue; /* Most fields are empty, and so need no search of the table. */
        if (is_repeated) values = *values;
        Hap__V1__Holds holds = holds_of(message->descriptor, field->id);
        if (!holds && field->type != PROTOBUF_C_TYPE_MESSAGE) continue;
        for (size_t n = 0; n < count; n++) {
            if (holds)
                visit(context, field, holds, &values[n]);
            else
                marked_values_each(values[n], visit, context);
        }
        /* A list cannot hold NULL, so a list of messages that the visitor has cleared is empty. */
        if (is_repeated && field->type == PROTOBUF_C_TYPE_MESSAGE && !values[0])
            *(size_t *)quantifier = 0;
    }
}
