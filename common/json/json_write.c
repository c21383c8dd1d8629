/* Writes JSON from the wire form. A message in memory is packed first, so there is one writer. */
#include <sodium.h>
#include <string.h>

#include "common/json/json.h"
#include "common/json/scalars.h"
#include "common/json/shape.h"

enum { INDENT = 2, ESCAPE_SIZE_MAX = 6 };

typedef struct {
    buffer_t *out;
    unsigned style;
    unsigned depth;  /* Of messages. */
    unsigned indent; /* In levels. */
} writer_t;

/* An object being written. */
typedef struct {
    const shape_t *shape;
    const shape_field_t *last;
    uint64_t seen;
    bool list_has_items;
} object_t;

typedef enum { WRITTEN, MALFORMED, SCATTERED } outcome_t;

static bool write_message(writer_t *writer, const shape_t *shape, bytes_t wire);

static inline char *room(buffer_t *out, size_t size) {
    if (out->capacity - out->size < size) buffer_reserve(out, size);
    return (char *)out->data + out->size;
}

static inline void end_at(buffer_t *out, const char *end) {
    out->size = (size_t)(end - (char *)out->data);
}

static inline void put(buffer_t *out, char character) {
    *room(out, 1) = character;
    out->size++;
}

static inline void new_line(const writer_t *writer) {
    if (writer->style & JSON_INDENTED) {
        buffer_printf(writer->out, "\n%*s", (int)writer->indent * INDENT, "");
    }
}

static char *put_escape(char *out, unsigned char byte) {
    static const char plain[] = "\"\\\b\f\n\r\t";
    const char *found = memchr(plain, byte, sizeof plain - 1);
    *out++ = '\\';
    if (found) {
        *out++ = "\"\\bfnrt"[found - plain];
        return out;
    }
    out = stpcpy(out, "u00");
    *out++ = "01"[byte >> 4];
    *out++ = "0123456789abcdef"[byte & 15];
    return out;
}

/* Whether any of eight characters is below a space, a quote or a backslash. */
static inline bool needs_escape(uint64_t eight) {
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    uint64_t quotes = eight ^ ones * '"';
    uint64_t slashes = eight ^ ones * '\\';
    return ((eight - ones * ' ') | (quotes - ones) | (slashes - ones)) & ~eight & ones * 0x80;
}

void json_write_string(const char *text, size_t size, buffer_t *out) {
    char *end = room(out, size * ESCAPE_SIZE_MAX + 2);
    *end++ = '"';
    size_t i = 0;
    for (uint64_t eight; size - i >= sizeof eight; i += sizeof eight, end += sizeof eight) {
        memcpy(&eight, text + i, sizeof eight);
        if (needs_escape(eight)) break;
        memcpy(end, &eight, sizeof eight);
    }
    for (; i < size; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (byte >= ' ' && byte != '"' && byte != '\\') {
            *end++ = (char)byte;
        } else {
            end = put_escape(end, byte);
        }
    }
    *end++ = '"';
    end_at(out, end);
}

const char *json_field_name(const ProtobufCMessageDescriptor *descriptor, uint32_t number) {
    return shape_field(shape_of(descriptor), number)->name;
}

static void write_base64(buffer_t *out, bytes_t bytes) {
    size_t size = sodium_base64_encoded_len(bytes.size, sodium_base64_VARIANT_ORIGINAL);
    put(out, '"');
    sodium_bin2base64(room(out, size), size, bytes.data, bytes.size,
                      sodium_base64_VARIANT_ORIGINAL);
    out->size += size - 1;
    put(out, '"');
}

static void write_enum(buffer_t *out, const ProtobufCEnumDescriptor *descriptor, int number) {
    const ProtobufCEnumValue *value = protobuf_c_enum_descriptor_get_value(descriptor, number);
    if (value) {
        json_write_string(value->name, strlen(value->name), out);
    } else {
        end_at(out, scalar_put_signed(room(out, SCALAR_SIZE_MAX), number));
    }
}

static void write_number(buffer_t *out, const shape_field_t *field, uint64_t value) {
    char *end = room(out, SCALAR_SIZE_MAX);
    double real = 0;
    switch (field->type) {
    case PROTOBUF_C_TYPE_UINT32:
        end = scalar_put_unsigned(end, (uint32_t)value);
        break;
    case PROTOBUF_C_TYPE_INT32:
        end = scalar_put_signed(end, (int32_t)value);
        break;
    case PROTOBUF_C_TYPE_SINT32:
        end = scalar_put_signed(end, (int32_t)((uint32_t)value >> 1 ^ (0 - (value & 1))));
        break;
    case PROTOBUF_C_TYPE_BOOL:
        end = stpcpy(end, value ? "true" : "false");
        break;
    case PROTOBUF_C_TYPE_DOUBLE:
        memcpy(&real, &value, sizeof real);
        end = scalar_put_double(end, real);
        break;
    case PROTOBUF_C_TYPE_ENUM:
        write_enum(out, field->descriptor->descriptor, (int)value);
        return;
    default: /* 64 bits, in quotes since JavaScript's numbers hold 53. */
        *end++ = '"';
        end = field->type == PROTOBUF_C_TYPE_INT64 ? scalar_put_signed(end, (int64_t)value)
                                                   : scalar_put_unsigned(end, value);
        *end++ = '"';
    }
    end_at(out, end);
}

static bool write_timestamp(buffer_t *out, bytes_t wire) {
    int64_t seconds = (int64_t)wire_find(wire, 1).value;
    int64_t nanos = (int64_t)wire_find(wire, 2).value;
    if (!scalar_time_is_valid(seconds, nanos)) return false;
    put(out, '"');
    end_at(out, scalar_put_time(room(out, SCALAR_SIZE_MAX), seconds, nanos));
    put(out, '"');
    return true;
}

static inline bool write_value(writer_t *writer, const shape_field_t *field,
                               const wire_field_t *value) {
    if (field->type == PROTOBUF_C_TYPE_STRING) {
        json_write_string((const char *)value->bytes.data, value->bytes.size, writer->out);
    } else if (field->message) {
        return write_message(writer, field->message, value->bytes);
    } else if (field->type == PROTOBUF_C_TYPE_BYTES) {
        write_base64(writer->out, value->bytes);
    } else {
        write_number(writer->out, field, value->value);
    }
    return true;
}

static inline void end_field(writer_t *writer, const object_t *object) {
    if (!object->last || !object->last->repeated) return;
    writer->indent--;
    if (object->last->message && object->list_has_items) new_line(writer);
    put(writer->out, ']');
}

static inline void begin_field(writer_t *writer, object_t *object, const shape_field_t *field) {
    end_field(writer, object);
    if (object->last) put(writer->out, ',');
    new_line(writer);
    /* The whole array is copied, as a copy of fixed size compiles to two instructions. */
    memcpy(room(writer->out, SHAPE_KEY_SIZE), field->key, SHAPE_KEY_SIZE);
    writer->out->size += field->key_length;
    if (writer->style & JSON_INDENTED) put(writer->out, ' ');
    if (field->repeated) {
        put(writer->out, '[');
        writer->indent++;
    }
    object->last = field;
    object->seen |= field->bit;
    object->list_has_items = false;
}

/* Indented, a list of messages takes a line for each, and any other list one line. */
static inline void begin_item(const writer_t *writer, object_t *object) {
    if (object->list_has_items) put(writer->out, ',');
    if (object->last->message) {
        new_line(writer);
    } else if (object->list_has_items && (writer->style & JSON_INDENTED)) {
        put(writer->out, ' ');
    }
    object->list_has_items = true;
}

static void write_defaults_before(writer_t *writer, object_t *object, const shape_field_t *end) {
    for (const shape_field_t *field = object->last ? object->last + 1 : object->shape->fields;
         field < end; field++) {
        bool has_presence =
            field->message || (field->descriptor->flags & PROTOBUF_C_FIELD_FLAG_ONEOF);
        if (!field->repeated && has_presence) continue;
        begin_field(writer, object, field);
        if (!field->repeated) write_value(writer, field, &(wire_field_t){0});
    }
}

static bool write_packed(const writer_t *writer, object_t *object, bytes_t rest) {
    for (uint64_t value; rest.size;) {
        if (!wire_take_number(&rest, object->last->wire_type, &value)) return false;
        begin_item(writer, object);
        write_number(writer->out, object->last, value);
    }
    return true;
}

/* Writes the field that has just been begun, which is first in `rest`, and as many more items of
 * its list as follow at once. */
static bool write_remembered(writer_t *writer, object_t *object, bytes_t *rest) {
    const shape_field_t *field = object->last;
    buffer_t *out = writer->out;
    if (memo_recall(field->memo, rest, out)) return object->list_has_items = true;
    const uint8_t *from = rest->data;
    size_t start = out->size;
    wire_field_t value;
    for (bytes_t after = *rest; wire_next(&after, &value); *rest = after) {
        if (value.number != field->descriptor->id || (rest->data > from && !field->repeated)) break;
        begin_item(writer, object);
        if (value.type != WIRE_LENGTH || !write_value(writer, field, &value)) return false;
    }
    memo_keep(field->memo, (bytes_t){from, (size_t)(rest->data - from)},
              (bytes_t){out->data + start, out->size - start});
    return true;
}

static outcome_t write_fields(writer_t *writer, object_t *object, bytes_t wire) {
    wire_field_t value;
    for (bytes_t before = wire; wire_next(&wire, &value); before = wire) {
        const shape_field_t *field = shape_field(object->shape, value.number);
        if (!field) continue;
        if (field != object->last || !field->repeated) {
            if (object->seen & field->bit) return SCATTERED;
            if (writer->style & JSON_DEFAULTS) write_defaults_before(writer, object, field);
            begin_field(writer, object, field);
            if (field->memo && writer->style == JSON_ONE_LINE) {
                wire = before;
                if (!write_remembered(writer, object, &wire)) return MALFORMED;
                continue;
            }
        }
        if (value.type == field->wire_type) {
            if (field->repeated) begin_item(writer, object);
            if (!write_value(writer, field, &value)) return MALFORMED;
        } else if (!field->repeated || value.type != WIRE_LENGTH ||
                   !write_packed(writer, object, value.bytes)) {
            return MALFORMED;
        }
    }
    return wire.size ? MALFORMED : WRITTEN;
}

static outcome_t write_object(writer_t writer, const shape_t *shape, bytes_t wire) {
    object_t object = {.shape = shape};
    put(writer.out, '{');
    writer.depth++;
    writer.indent++;
    outcome_t outcome = write_fields(&writer, &object, wire);
    if (outcome != WRITTEN) return outcome;
    if (writer.style & JSON_DEFAULTS) {
        write_defaults_before(&writer, &object, shape->fields + shape->field_count);
    }
    end_field(&writer, &object);
    writer.indent--;
    if (object.last) new_line(&writer);
    put(writer.out, '}');
    return WRITTEN;
}

/* Appends all that `wire` says of one field as protobuf merges it: a list's items in order, the
 * parts of a message joined, and otherwise the last value. */
static bool gather_field(const shape_field_t *field, bytes_t wire, buffer_t *out) {
    size_t start = out->size;
    buffer_t parts = {0};
    wire_field_t value;
    for (const uint8_t *from = wire.data; wire_next(&wire, &value); from = wire.data) {
        if (value.number != field->descriptor->id) continue;
        if (!field->repeated) out->size = start;
        if (field->message && !field->repeated && value.type == WIRE_LENGTH) {
            buffer_append(&parts, value.bytes.data, value.bytes.size);
            wire_append_bytes(out, value.number, buffer_bytes(&parts));
        } else {
            buffer_append(out, from, (size_t)(wire.data - from));
        }
    }
    buffer_fini(&parts);
    return wire.size == 0;
}

static bool write_message(writer_t *writer, const shape_t *shape, bytes_t wire) {
    if (shape->is_timestamp) return write_timestamp(writer->out, wire);
    if (writer->depth == MESSAGE_DEPTH_MAX) return false;
    size_t start = writer->out->size;
    outcome_t outcome = write_object(*writer, shape, wire);
    if (outcome != SCATTERED) return outcome == WRITTEN;

    writer->out->size = start;
    buffer_t gathered = {0};
    bool whole = true;
    for (size_t i = 0; i < shape->field_count && whole; i++) {
        whole = gather_field(&shape->fields[i], wire, &gathered);
    }
    whole = whole && write_object(*writer, shape, buffer_bytes(&gathered)) == WRITTEN;
    buffer_fini(&gathered);
    return whole;
}

bool json_write_wire(const ProtobufCMessageDescriptor *descriptor, bytes_t wire, buffer_t *out) {
    size_t start = out->size;
    if (write_message(&(writer_t){.out = out}, shape_of(descriptor), wire)) return true;
    out->size = start;
    return false;
}

void json_write(const ProtobufCMessage *message, unsigned style, buffer_t *out) {
    buffer_t wire = {0};
    message_pack(message, &wire);
    size_t start = out->size;
    writer_t writer = {.out = out, .style = style};
    if (!write_message(&writer, shape_of(message->descriptor), buffer_bytes(&wire))) {
        out->size = start;
        buffer_append_text(out, "null");
    }
    buffer_fini(&wire);
}
