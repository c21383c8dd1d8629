#include "common/json/reader.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/base/refusal.h"
#include "common/base/utf8.h"
#include "common/json/plain_parse.h"
#include "common/json/scalars.h"
#include "common/json/shape.h"

static status_t read_message(reader_t *reader, const shape_t *shape, json_t *json,
                             const path_t *path, void **message);

static status_t refuse_with(const reader_t *reader, const path_t *path, phrase_key_t key,
                            const params_t *params) {
    if (reader->failed_at) path_write(path, reader->failed_at);
    return path_refuse(path, key, params, reader->problem);
}

static phrase_t *describe(arena_t *arena, const json_t *json) {
    if (json_is_object(json)) return PHRASE_NEW(arena, KEY_JSON_FOUND_OBJECT);
    if (json_is_array(json)) return PHRASE_NEW(arena, KEY_JSON_FOUND_LIST);
    if (json_is_string(json)) {
        return PHRASE_NEW(arena, KEY_JSON_FOUND_TEXT,
                          .text = excerpt(json_string_value(json), 40).text);
    }
    const char *value = json_is_null(json) ? "null" : json_is_true(json) ? "true" : "false";
    if (json_is_number(json)) value = arena_printf(arena, "%.15g", json_number_value(json));
    return PHRASE_NEW(arena, KEY_JSON_FOUND_VALUE, .value = value);
}

static status_t refuse(const reader_t *reader, const path_t *path, phrase_key_t expected,
                       const json_t *json) {
    return refuse_with(reader, path, expected, PARAMS(.cause = describe(reader->arena, json)));
}

static bool is_space(uint32_t character) {
    enum { NO_BREAK = 0xa0, ZERO_WIDTH = 0x200b, IDEOGRAPHIC = 0x3000, ORDER_MARK = 0xfeff };
    return (character < 0x80 && isspace((int)character)) || character == NO_BREAK ||
           character == ZERO_WIDTH || character == IDEOGRAPHIC || character == ORDER_MARK;
}

static char *trim(char *text) {
    char *start = NULL;
    char *end = text;
    for (size_t left = strlen(text), size = 0; left; left -= size, text += size) {
        uint32_t character = 0;
        size = utf8_decode(text, left, &character);
        if (size == 0) break;
        if (is_space(character)) continue;
        if (!start) start = text;
        end = text + size;
    }
    *end = '\0';
    return start ? start : end;
}

/* A copy of a string with no NUL in it; NULL for anything else. */
static char *text_of(const reader_t *reader, const json_t *json) {
    const char *text = json_string_value(json);
    if (!text || strlen(text) != json_string_length(json)) return NULL;
    char *copy = arena_copy(reader->arena, text, json_string_length(json) + 1);
    return reader->loose_values ? trim(copy) : copy;
}

static status_t read_string(const reader_t *reader, const json_t *json, const path_t *path,
                            char **value) {
    *value = reader->loose_values && json_is_integer(json)
                 ? arena_printf(reader->arena, "%lld", (long long)json_integer_value(json))
                 : text_of(reader, json);
    if (*value) return STATUS_OK;
    if (!json_is_string(json)) return refuse(reader, path, KEY_JSON_EXPECTED_TEXT, json);
    return refuse_with(reader, path, KEY_TEXT_NUL, PARAMS());
}

/* The mapping takes either alphabet, padded or not. */
static status_t read_bytes(const reader_t *reader, const json_t *json, const path_t *path,
                           ProtobufCBinaryData *value) {
    const char *text = text_of(reader, json);
    size_t length = text ? strlen(text) : 0;
    if (text && utf8_length(text) == length) {
        for (int i = 0; i < 2 && length && text[length - 1] == '='; i++) length--;
        value->data = arena_alloc(reader->arena, length + 1);
        int variant = strpbrk(text, "-_") ? sodium_base64_VARIANT_URLSAFE_NO_PADDING
                                          : sodium_base64_VARIANT_ORIGINAL_NO_PADDING;
        if (sodium_base642bin(value->data, length + 1, text, length, NULL, &value->len, NULL,
                              variant) == 0) {
            return STATUS_OK;
        }
    }
    return refuse(reader, path, KEY_JSON_EXPECTED_BYTES, json);
}

/* A finite number, which the mapping allows in quotes too. */
static bool parse_real(const reader_t *reader, const json_t *json, double *real) {
    *real = json_number_value(json);
    if (json_is_number(json)) return true;
    const char *text = text_of(reader, json);
    if (!text || text[strspn(text, "0123456789+-.eE")] != '\0') return false;
    char *end = NULL;
    *real = strtod(text, &end);
    return end > text && *end == '\0' && isfinite(*real);
}

static bool parse_whole(const reader_t *reader, const json_t *json, bool *negative,
                        uint64_t *size) {
    if (json_is_integer(json)) {
        *negative = json_integer_value(json) < 0;
        *size = (uint64_t)json_integer_value(json);
        if (*negative) *size = 0 - *size;
        return true;
    }
    const char *text = text_of(reader, json);
    const char *digits = text ? text + (*text == '-') : "";
    if (*digits && digits[strspn(digits, "0123456789")] == '\0') {
        errno = 0;
        *size = strtoull(digits, NULL, 10);
        *negative = digits != text && *size != 0;
        return errno == 0;
    }
    double real = 0;
    if (!parse_real(reader, json, &real) || real != floor(real) || fabs(real) > 0x1p53)
        return false;
    *negative = real < 0;
    *size = (uint64_t)fabs(real);
    return true;
}

static status_t read_integer(const reader_t *reader, ProtobufCType type, const json_t *json,
                             const path_t *path, void *value) {
    bool is_wide = type == PROTOBUF_C_TYPE_INT64 || type == PROTOBUF_C_TYPE_UINT64;
    bool is_signed = type != PROTOBUF_C_TYPE_UINT64 && type != PROTOBUF_C_TYPE_UINT32;
    uint64_t highest = (is_wide ? UINT64_MAX : UINT32_MAX) >> is_signed;
    uint64_t lowest_size = is_signed ? highest + 1 : 0;
    bool negative = false;
    uint64_t size = 0;
    if (!parse_whole(reader, json, &negative, &size) || size > (negative ? lowest_size : highest)) {
        phrase_key_t wide = is_signed ? KEY_JSON_EXPECTED_INT64 : KEY_JSON_EXPECTED_UINT64;
        phrase_key_t narrow = is_signed ? KEY_JSON_EXPECTED_INT32 : KEY_JSON_EXPECTED_UINT32;
        return refuse(reader, path, is_wide ? wide : narrow, json);
    }
    uint64_t bits = negative ? 0 - size : size;
    if (is_wide) {
        *(uint64_t *)value = bits;
    } else {
        *(uint32_t *)value = (uint32_t)bits;
    }
    return STATUS_OK;
}

static status_t read_bool(const reader_t *reader, const json_t *json, const path_t *path,
                          protobuf_c_boolean *value) {
    const char *text = reader->loose_values ? text_of(reader, json) : NULL;
    *value = json_is_true(json) || (text && strcasecmp(text, "true") == 0);
    if (*value || json_is_false(json) || (text && strcasecmp(text, "false") == 0)) return STATUS_OK;
    return refuse(reader, path, KEY_JSON_EXPECTED_BOOL, json);
}

static status_t read_enum(const reader_t *reader, const ProtobufCEnumDescriptor *descriptor,
                          const json_t *json, const path_t *path, int *value) {
    const char *text = text_of(reader, json);
    int (*compare)(const char *, const char *) = reader->loose_values ? strcasecmp : strcmp;
    for (unsigned i = 0; i < descriptor->n_values; i++) {
        *value = descriptor->values[i].value;
        if (text && compare(text, descriptor->values[i].name) == 0) return STATUS_OK;
        if (json_is_integer(json) && json_integer_value(json) == *value) return STATUS_OK;
    }
    params_t *params = PARAMS(.cause = describe(reader->arena, json));
    for (unsigned i = 0; i < descriptor->n_values; i++)
        ARENA_PUSH(reader->arena, params, values, (char *)descriptor->values[i].name);
    return refuse_with(reader, path, KEY_JSON_EXPECTED_ENUM, params);
}

static status_t read_value(reader_t *reader, const shape_field_t *field, json_t *json,
                           const path_t *path, void *value) {
    switch (field->type) {
    case PROTOBUF_C_TYPE_STRING:
        return read_string(reader, json, path, value);
    case PROTOBUF_C_TYPE_MESSAGE:
        return read_message(reader, field->message, json, path, value);
    case PROTOBUF_C_TYPE_BYTES:
        return read_bytes(reader, json, path, value);
    case PROTOBUF_C_TYPE_BOOL:
        return read_bool(reader, json, path, value);
    case PROTOBUF_C_TYPE_ENUM:
        return read_enum(reader, field->descriptor->descriptor, json, path, value);
    case PROTOBUF_C_TYPE_DOUBLE:
        return parse_real(reader, json, value)
                   ? STATUS_OK
                   : refuse(reader, path, KEY_JSON_EXPECTED_NUMBER, json);
    default:
        return read_integer(reader, field->type, json, path, value);
    }
}

static size_t item_size(ProtobufCType type) {
    switch (type) {
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_MESSAGE:
        return sizeof(void *);
    case PROTOBUF_C_TYPE_BYTES:
        return sizeof(ProtobufCBinaryData);
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_DOUBLE:
        return sizeof(uint64_t);
    default:
        return sizeof(uint32_t);
    }
}

static status_t read_field(reader_t *reader, const shape_field_t *field, json_t *json,
                           const path_t *path, char *message) {
    void *value = message + field->descriptor->offset;
    void *quantifier = message + field->descriptor->quantifier_offset;
    if (field->descriptor->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
        *(uint32_t *)quantifier = field->descriptor->id;
    }
    if (!field->repeated) return read_value(reader, field, json, path, value);

    if (!json_is_array(json)) return refuse(reader, path, KEY_JSON_EXPECTED_LIST, json);
    size_t count = json_array_size(json);
    size_t size = item_size(field->type);
    char *items = arena_alloc(reader->arena, count * size);
    for (path_t item = {.parent = path}; item.index < count; item.index++) {
        TRY(read_value(reader, field, json_array_get(json, item.index), &item,
                       items + item.index * size));
    }
    *(void **)value = items;
    *(size_t *)quantifier = count;
    return STATUS_OK;
}

static const shape_field_t *find_field(const shape_t *shape, const char *key, bool loosely) {
    for (const shape_field_t *field = shape->fields; field < shape->fields + shape->field_count;
         field++) {
        if (loosely ? shape_names_agree(key, strlen(key), field->name, strlen(field->name))
                    : key[0] == field->name[0] && (strcmp(key, field->name) == 0 ||
                                                   strcmp(key, field->descriptor->name) == 0)) {
            return field;
        }
    }
    return NULL;
}

static status_t refuse_key(const reader_t *reader, const shape_t *shape, const path_t *path) {
    const shape_field_t *meant = find_field(shape, path->name, true);
    if (meant)
        return refuse_with(reader, path, KEY_JSON_MISSPELT_FIELD, PARAMS(.value = meant->name));
    params_t *known = PARAMS();
    for (size_t i = 0; i < shape->field_count; i++)
        ARENA_PUSH(reader->arena, known, values, (char *)shape->fields[i].name);
    return refuse_with(reader, path,
                       known->n_values ? KEY_JSON_UNKNOWN_FIELD : KEY_JSON_TAKES_NO_FIELD, known);
}

static status_t read_fields(reader_t *reader, const shape_t *shape, json_t *json,
                            const path_t *parent, void *message) {
    uint64_t named = 0;
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        path_t path = {.parent = parent, .name = json_object_iter_key(at)};
        json_t *value = json_object_iter_value(at);
        const shape_field_t *field = find_field(shape, path.name, reader->loose_keys);
        if (!field) return refuse_key(reader, shape, &path);
        path.name = field->name;
        const ProtobufCFieldDescriptor *descriptor = field->descriptor;
        bool is_in_oneof = descriptor->flags & PROTOBUF_C_FIELD_FLAG_ONEOF;
        uint32_t chosen =
            is_in_oneof ? *(uint32_t *)((char *)message + descriptor->quantifier_offset) : 0;
        if (is_in_oneof ? chosen == descriptor->id : (named & field->bit) != 0)
            return refuse_with(reader, &path, KEY_JSON_FIELD_TWICE, PARAMS());
        named |= field->bit;
        if (json_is_null(value)) continue;
        if (chosen) {
            return refuse_with(reader, &path, KEY_JSON_ONEOF,
                               PARAMS(.value = shape_field(shape, chosen)->name));
        }
        TRY(read_field(reader, field, value, &path, message));
    }
    return STATUS_OK;
}

static status_t read_message(reader_t *reader, const shape_t *shape, json_t *json,
                             const path_t *path, void **message) {
    *message = message_new(reader->arena, shape->descriptor);
    if (shape->is_timestamp) {
        Google__Protobuf__Timestamp *time = *message;
        const char *text = text_of(reader, json);
        if (text && scalar_parse_time(text, &time->seconds, &time->nanos)) return STATUS_OK;
        return refuse(reader, path, KEY_JSON_EXPECTED_TIME, json);
    }
    if (!json_is_object(json))
        return refuse(reader, path, path ? KEY_JSON_EXPECTED_OBJECT : KEY_JSON_NOT_AN_OBJECT, json);
    if (reader->depth == MESSAGE_DEPTH_MAX) {
        return refuse_with(reader, path, KEY_JSON_TOO_DEEP, PARAMS(.max = MESSAGE_DEPTH_MAX));
    }
    reader->depth++;
    status_t status = read_fields(reader, shape, json, path, *message);
    reader->depth--;
    return status;
}

status_t reader_read(reader_t *reader, const ProtobufCMessageDescriptor *descriptor, json_t *tree,
                     void *message) {
    void *read = NULL;
    TRY(read_message(reader, shape_of(descriptor), tree, NULL, &read));
    memcpy(message, &read, sizeof read);
    return STATUS_OK;
}

json_t *reader_parse(bytes_t text, json_error_t *error) {
    json_t *tree = plain_parse(text);
    if (tree) return tree;
    /* NULs get through here so that their refusal can name the field. */
    return json_loadb(text.size ? (const char *)text.data : "", text.size,
                      JSON_REJECT_DUPLICATES | JSON_DECODE_ANY | JSON_ALLOW_NUL, error);
}

const char *reader_parse_cause(const json_error_t *error) {
    switch (json_error_code(error)) {
    case json_error_stack_overflow:
        return "it nests too deep";
    case json_error_invalid_utf8:
        return "the text is not UTF-8";
    default:
        return error->text;
    }
}
