#include "common/json/validate.h"

#include <math.h>
#include <string.h>

#include "common/base/refusal.h"
#include "common/base/utf8.h"
#include "common/json/json.h"
#include "common/json/scalars.h"
#include "common/json/shape.h"

static status_t check_message(const shape_t *shape, bytes_t wire, const path_t *path,
                              unsigned depth, problem_t *problem);

static status_t refuse(const path_t *path, phrase_key_t key, problem_t *problem) {
    return path_refuse(path, key, PARAMS(), problem);
}

static bool number_fits(const shape_field_t *field, uint64_t value) {
    bool fits_int32 = (int64_t)value == (int32_t)value;
    double real = 0;
    switch (field->type) {
    case PROTOBUF_C_TYPE_BOOL:
        return value <= 1;
    case PROTOBUF_C_TYPE_UINT32:
    case PROTOBUF_C_TYPE_SINT32:
        return value <= UINT32_MAX;
    case PROTOBUF_C_TYPE_INT32:
        return fits_int32;
    case PROTOBUF_C_TYPE_ENUM:
        return fits_int32 &&
               protobuf_c_enum_descriptor_get_value(field->descriptor->descriptor, (int)value);
    case PROTOBUF_C_TYPE_DOUBLE:
        memcpy(&real, &value, sizeof real);
        return isfinite(real);
    default:
        return true;
    }
}

static status_t check_number(const shape_field_t *field, uint64_t value, const path_t *path,
                             problem_t *problem) {
    if (number_fits(field, value)) return STATUS_OK;
    return refuse(path, KEY_PROTOBUF_BAD_NUMBER, problem);
}

static status_t check_packed(const shape_field_t *field, bytes_t rest, const path_t *path,
                             problem_t *problem) {
    for (uint64_t value; rest.size;) {
        if (!wire_take_number(&rest, field->wire_type, &value)) {
            return refuse(path, KEY_PROTOBUF_LIST_CUT_SHORT, problem);
        }
        TRY(check_number(field, value, path, problem));
    }
    return STATUS_OK;
}

static status_t check_value(const shape_field_t *field, const wire_field_t *value,
                            const path_t *path, unsigned depth, problem_t *problem) {
    if (value->type != field->wire_type) return check_packed(field, value->bytes, path, problem);
    if (value->type != WIRE_LENGTH) return check_number(field, value->value, path, problem);
    if (field->message) return check_message(field->message, value->bytes, path, depth, problem);
    if (field->type == PROTOBUF_C_TYPE_BYTES) return STATUS_OK;
    if (memchr(value->bytes.data, '\0', value->bytes.size)) {
        return refuse(path, KEY_TEXT_NUL, problem);
    }
    if (utf8_is_valid((const char *)value->bytes.data, value->bytes.size)) return STATUS_OK;
    return refuse(path, KEY_PROTOBUF_NOT_UTF8, problem);
}

static status_t check_message(const shape_t *shape, bytes_t wire, const path_t *path,
                              unsigned depth, problem_t *problem) {
    const char *type_name = shape->descriptor->name;
    if (shape->is_timestamp && !scalar_time_is_valid((int64_t)wire_find(wire, 1).value,
                                                     (int64_t)wire_find(wire, 2).value)) {
        return refuse(path, KEY_PROTOBUF_BAD_TIME, problem);
    }
    if (depth == MESSAGE_DEPTH_MAX) return refuse(path, KEY_PROTOBUF_TOO_DEEP, problem);
    uint64_t seen = 0;
    while (wire.size) {
        wire_field_t value;
        const shape_field_t *field =
            wire_next(&wire, &value) ? shape_field(shape, value.number) : NULL;
        if (!field || !shape_takes(field, value.type) || (seen & field->conflicts))
            return path_refuse(path, KEY_PROTOBUF_BROKEN, PARAMS(.value = type_name), problem);
        path_t inner = {.parent = path, .name = field->name};
        seen |= field->bit;
        TRY(check_value(field, &value, &inner, depth + 1, problem));
    }
    return STATUS_OK;
}

status_t wire_validate(const ProtobufCMessageDescriptor *descriptor, bytes_t wire,
                       problem_t *problem) {
    return check_message(shape_of(descriptor), wire, NULL, 0, problem);
}
