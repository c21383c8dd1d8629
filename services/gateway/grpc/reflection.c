#include "services/gateway/grpc/reflection.h"

#include <assert.h>

#include "common/base/refusal.h"
#include "common/base/wire.h"
#include "services/gateway/schema.h"

/* Field numbers in gRPC's reflection.proto. */
enum { REQUEST_HOST = 1, BY_FILE = 3, BY_SYMBOL, BY_EXTENSION, EXTENSIONS_OF_TYPE, LIST_SERVICES };
enum { RESPONSE_HOST = 1, RESPONSE_REQUEST = 2 };
enum { RESPONSE_FILES = 4, RESPONSE_NUMBERS, RESPONSE_SERVICES, RESPONSE_ERROR };
enum { ASKED_TYPE = 1, ASKED_NUMBER = 2, FILES_FILE = 1, NUMBERS_TYPE = 1, NUMBERS_NUMBER = 2 };
enum { SERVICES_SERVICE = 1, ERROR_CODE = 1, ERROR_MESSAGE = 2 };

/* Field numbers in descriptor.proto. Everything there has its name in the first field. */
enum { NAME = 1, FILE_PACKAGE, FILE_IMPORT, FILE_MESSAGE, FILE_ENUM, FILE_SERVICE, FILE_EXTENSION };
enum { MESSAGE_FIELD = 2, MESSAGE_MESSAGE = 3, MESSAGE_ENUM = 4, MESSAGE_ONEOF = 8 };
enum { SERVICE_METHOD = 2, ENUM_VALUE = 2, EXTENSION_EXTENDEE = 2, EXTENSION_NUMBER = 3 };

/* A stream keeps one bit for each. */
enum { FILES_MAX = 64 };

typedef struct {
    bytes_t all[FILES_MAX];
    size_t count;
} files_t;

/* What a descriptor describes, as far as that decides which names it declares. */
typedef enum { KIND_NONE, KIND_FILE, KIND_MESSAGE, KIND_ENUM, KIND_SERVICE, KIND_LEAF } kind_t;

static void add_files(files_t *files, bytes_t set) {
    for (wire_field_t file; wire_next(&set, &file);) {
        assert(files->count < FILES_MAX);
        files->all[files->count++] = file.bytes;
    }
}

static bool is_same(bytes_t one, bytes_t other) {
    return one.size == other.size && (!one.size || memcmp(one.data, other.data, one.size) == 0);
}

/* Takes `scope` and a dot off the front of `name`, if it begins so. */
static bool enter(bytes_t *name, bytes_t scope) {
    if (name->size <= scope.size || name->data[scope.size] != '.' ||
        !is_same((bytes_t){name->data, scope.size}, scope)) {
        return false;
    }
    *name = (bytes_t){name->data + scope.size + 1, name->size - scope.size - 1};
    return true;
}

static kind_t kind_of_member(kind_t kind, uint32_t field) {
    static const uint8_t kinds[KIND_LEAF + 1][MESSAGE_ONEOF + 1] = {
        [KIND_FILE] = {[FILE_MESSAGE] = KIND_MESSAGE,
                       [FILE_ENUM] = KIND_ENUM,
                       [FILE_SERVICE] = KIND_SERVICE,
                       [FILE_EXTENSION] = KIND_LEAF},
        [KIND_MESSAGE] = {[MESSAGE_FIELD] = KIND_LEAF,
                          [MESSAGE_MESSAGE] = KIND_MESSAGE,
                          [MESSAGE_ENUM] = KIND_ENUM,
                          [MESSAGE_ONEOF] = KIND_LEAF},
        [KIND_ENUM] = {[ENUM_VALUE] = KIND_LEAF},
        [KIND_SERVICE] = {[SERVICE_METHOD] = KIND_LEAF},
    };
    return field <= MESSAGE_ONEOF ? kinds[kind][field] : KIND_NONE;
}

/* `name` is relative to the descriptor. An enum's values are named as if they stood beside it. */
static bool declares(bytes_t descriptor, kind_t kind, bytes_t name) {
    for (wire_field_t member; wire_next(&descriptor, &member);) {
        kind_t member_kind = kind_of_member(kind, member.number);
        if (member_kind == KIND_NONE) continue;
        bytes_t own_name = wire_find(member.bytes, NAME).bytes;
        bytes_t inner = name;
        if (is_same(name, own_name) || ((enter(&inner, own_name) || member_kind == KIND_ENUM) &&
                                        declares(member.bytes, member_kind, inner))) {
            return true;
        }
    }
    return false;
}

static bool has_symbol(bytes_t file, bytes_t name) {
    return enter(&name, wire_find(file, FILE_PACKAGE).bytes) && declares(file, KIND_FILE, name);
}

static bool has_name(bytes_t file, bytes_t name) {
    return is_same(wire_find(file, NAME).bytes, name);
}

/* Takes members off `rest` up to the next extension of `type`, and gives its number, or else 0. */
static uint64_t next_extension(bytes_t *rest, bytes_t type) {
    for (wire_field_t member; wire_next(rest, &member);) {
        if (member.number != FILE_EXTENSION) continue;
        bytes_t extended = wire_find(member.bytes, EXTENSION_EXTENDEE).bytes;
        if (enter(&extended, (bytes_t){0}) && is_same(extended, type)) {
            return wire_find(member.bytes, EXTENSION_NUMBER).value;
        }
    }
    return 0;
}

static bool has_extension(bytes_t file, bytes_t asked) {
    for (uint64_t number; (number = next_extension(&file, wire_find(asked, ASKED_TYPE).bytes));) {
        if (number == wire_find(asked, ASKED_NUMBER).value) return true;
    }
    return false;
}

/* The index of the first file that passes the test, or the count. */
static size_t find(const files_t *files, bool (*has)(bytes_t file, bytes_t asked), bytes_t asked) {
    size_t index = 0;
    while (index < files->count && !has(files->all[index], asked)) index++;
    return index;
}

static void append_with_imports(const files_t *files, size_t index, uint64_t *sent, buffer_t *out) {
    bytes_t file = files->all[index];
    *sent |= UINT64_C(1) << index;
    wire_append_bytes(out, FILES_FILE, file);
    for (wire_field_t member; wire_next(&file, &member);) {
        if (member.number != FILE_IMPORT) continue;
        size_t imported = find(files, has_name, member.bytes);
        assert(imported < files->count);
        if (!(*sent >> imported & 1)) append_with_imports(files, imported, sent, out);
    }
}

static void append_extension_numbers(const files_t *files, bytes_t type, buffer_t *out) {
    wire_append_bytes(out, NUMBERS_TYPE, type);
    for (size_t i = 0; i < files->count; i++) {
        bytes_t rest = files->all[i];
        for (uint64_t number; (number = next_extension(&rest, type));) {
            wire_append_number(out, NUMBERS_NUMBER, number);
        }
    }
}

static void append_services(const files_t *files, buffer_t *out) {
    buffer_t name = {0};
    buffer_t service = {0};
    for (size_t i = 0; i < files->count; i++) {
        bytes_t rest = files->all[i];
        bytes_t package = wire_find(rest, FILE_PACKAGE).bytes;
        for (wire_field_t member; wire_next(&rest, &member);) {
            if (member.number != FILE_SERVICE) continue;
            bytes_t own_name = wire_find(member.bytes, NAME).bytes;
            name.size = service.size = 0;
            buffer_append(&name, package.data, package.size);
            buffer_append_text(&name, ".");
            buffer_append(&name, own_name.data, own_name.size);
            wire_append_bytes(&service, NAME, buffer_bytes(&name));
            wire_append_bytes(out, SERVICES_SERVICE, buffer_bytes(&service));
        }
    }
    buffer_fini(&name);
    buffer_fini(&service);
}

/* Returns the field of the response in which `out` belongs. */
static uint32_t append_answer(wire_field_t asked, uint64_t *files_sent, buffer_t *out) {
    files_t files = {0};
    add_files(&files, schema_descriptor_set);
    add_files(&files, schema_health_descriptor_set);
    if (asked.number == LIST_SERVICES) {
        append_services(&files, out);
        return RESPONSE_SERVICES;
    }
    size_t index = asked.number == BY_FILE        ? find(&files, has_name, asked.bytes)
                   : asked.number == BY_EXTENSION ? find(&files, has_extension, asked.bytes)
                                                  : find(&files, has_symbol, asked.bytes);
    if (index == files.count) {
        const problem_t *problem = PROBLEM(KEY_GRPC_REFLECTION_NOT_FOUND);
        wire_append_number(out, ERROR_CODE, STATUS_NOT_FOUND);
        wire_append_bytes(out, ERROR_MESSAGE, text_bytes(problem->text));
        return RESPONSE_ERROR;
    }
    if (asked.number == EXTENSIONS_OF_TYPE) {
        append_extension_numbers(&files, asked.bytes, out);
        return RESPONSE_NUMBERS;
    }
    append_with_imports(&files, index, files_sent, out);
    return RESPONSE_FILES;
}

status_t reflection_answer(bytes_t request, uint64_t *files_sent, buffer_t *out,
                           problem_t *problem) {
    wire_field_t asked = {0};
    bytes_t rest = request;
    for (wire_field_t field; wire_next(&rest, &field);) {
        if (field.number >= BY_FILE && field.number <= LIST_SERVICES) asked = field;
    }
    if (rest.size || asked.type != WIRE_LENGTH) {
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_GRPC_REFLECTION_BAD_REQUEST);
    }
    buffer_t answer = {0};
    uint32_t field = append_answer(asked, files_sent, &answer);
    wire_append_bytes(out, RESPONSE_HOST, wire_find(request, REQUEST_HOST).bytes);
    wire_append_bytes(out, RESPONSE_REQUEST, request);
    wire_append_bytes(out, field, buffer_bytes(&answer));
    buffer_fini(&answer);
    return STATUS_OK;
}
