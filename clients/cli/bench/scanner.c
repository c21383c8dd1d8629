#include "clients/cli/bench/scanner.h"

#include <string.h>

#include "common/base/wire.h"

static const scan_field_t *inner_of(const scan_field_t *field, void *context) {
    return field->choose ? field->choose(context) : field->inner;
}

bool scan_protobuf(bytes_t message, const scan_field_t *wanted, void *context) {
    for (wire_field_t found; wire_next(&message, &found);) {
        const scan_field_t *field = wanted;
        while (field->number && field->number != found.number) field++;
        if (!field->number) continue;
        const scan_field_t *inner = inner_of(field, context);
        if (inner && !scan_protobuf(found.bytes, inner, context)) return false;
        if (field->is_numbers && found.type == WIRE_LENGTH) {
            for (uint64_t number; wire_take_number(&found.bytes, WIRE_VARINT, &number);) {
                field->take(context, (scan_value_t){.number = number});
            }
        } else if (field->take) {
            field->take(context, (scan_value_t){found.bytes, found.value});
        }
    }
    return message.size == 0;
}

typedef struct {
    const uint8_t *at;
    const uint8_t *end;
} cursor_t;

static bool eat(cursor_t *cursor, char wanted) {
    if (cursor->at == cursor->end || *cursor->at != (uint8_t)wanted) return false;
    cursor->at++;
    return true;
}

/* Moves the cursor from just after a string's opening quote to just after its closing one. */
static bool pass_string(cursor_t *cursor) {
    for (const uint8_t *at = cursor->at; at < cursor->end; at++) {
        if (*at == '"') {
            cursor->at = at + 1;
            return true;
        }
        if (*at == '\\' && at + 1 < cursor->end) at++;
    }
    return false;
}

static bool read_string(cursor_t *cursor, bytes_t *text) {
    if (!eat(cursor, '"')) return false;
    text->data = cursor->at;
    if (!pass_string(cursor)) return false;
    text->size = (size_t)(cursor->at - 1 - text->data);
    return true;
}

/* Stops at the comma or bracket that follows the value. */
static bool pass_value(cursor_t *cursor) {
    for (size_t depth = 0; cursor->at < cursor->end;) {
        uint8_t byte = *cursor->at;
        bool closes = byte == '}' || byte == ']';
        if (depth == 0 && (closes || byte == ',')) return true;
        cursor->at++;
        if (byte == '"' && !pass_string(cursor)) return false;
        depth = depth + (byte == '{' || byte == '[') - closes;
    }
    return false;
}

static bool read_object(cursor_t *cursor, const scan_field_t *wanted, void *context);

static bool read_value(cursor_t *cursor, const scan_field_t *field, void *context) {
    const scan_field_t *inner = inner_of(field, context);
    const uint8_t *start = cursor->at;
    scan_value_t value = {0};
    if (inner) {
        if (!read_object(cursor, inner, context)) return false;
        value.text = (bytes_t){start, (size_t)(cursor->at - start)};
    } else if (!read_string(cursor, &value.text)) {
        if (!pass_value(cursor)) return false;
        value.number = *start == 't';
        for (; *start >= '0' && *start <= '9'; start++)
            value.number = value.number * 10 + *start - '0';
    }
    if (field->take) field->take(context, value);
    return true;
}

static bool read_values(cursor_t *cursor, const scan_field_t *field, void *context) {
    if (!eat(cursor, '[')) return read_value(cursor, field, context);
    if (eat(cursor, ']')) return true;
    do {
        if (!read_value(cursor, field, context)) return false;
    } while (eat(cursor, ','));
    return eat(cursor, ']');
}

static bool is_named(const scan_field_t *field, bytes_t key) {
    return (uint8_t)field->json_name[0] == key.data[0] && strlen(field->json_name) == key.size &&
           memcmp(field->json_name, key.data, key.size) == 0;
}

static bool read_object(cursor_t *cursor, const scan_field_t *wanted, void *context) {
    if (!eat(cursor, '{')) return false;
    if (eat(cursor, '}')) return true;
    do {
        bytes_t key;
        if (!read_string(cursor, &key) || !eat(cursor, ':')) return false;
        const scan_field_t *field = wanted;
        while (field->number && !is_named(field, key)) field++;
        if (!(field->number ? read_values(cursor, field, context) : pass_value(cursor)))
            return false;
    } while (eat(cursor, ','));
    return eat(cursor, '}');
}

bool scan_json(bytes_t message, const scan_field_t *wanted, void *context) {
    cursor_t cursor = {message.data, message.data + message.size};
    return read_object(&cursor, wanted, context) && cursor.at == cursor.end;
}
