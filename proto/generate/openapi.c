/* Writes the OpenAPI document. BASE has the parts that proto/ does not say, such as the shape of an
 * error. This adds an operation for each method, and a schema for each type that is referred to.
 *
 * Usage: openapi DESCRIPTOR_SET BASE VERSION OUTPUT */
#include <ctype.h>
#include <err.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "proto/generate/descriptors.h"

/* The field numbers in descriptor.proto by which a comment's place is given. */
enum { FILE_MESSAGES = 4, FILE_ENUMS = 5, FILE_SERVICES = 6, MEMBERS = 2 };

/* A message, an enum or a service: the file, the list in it, and the index in that. */
typedef struct {
    const file_t *file;
    int32_t list, index;
} place_t;

static json_t *document, *schemas;

/* The comment as one line. Every line of it ends in a newline and begins with a space. */
static json_t *comment_at(const file_t *file, const int32_t *path, size_t length) {
    const char *text = "";
    for (size_t i = 0; i < file->source_code_info->n_location; i++) {
        const Google__Protobuf__SourceCodeInfo__Location *at = file->source_code_info->location[i];
        if (at->leading_comments && at->n_path == length &&
            memcmp(at->path, path, length * sizeof *path) == 0)
            text = at->leading_comments;
    }
    char *line = malloc(strlen(text) + 1);
    if (!line) err(1, "malloc");
    size_t size = 0;
    for (text += strspn(text, " "); *text; text++)
        if (*text != '\n') line[size++] = *text;
    json_t *comment = json_stringn(line, size);
    free(line);
    return comment;
}

static json_t *comment_of(place_t place) {
    return comment_at(place.file, (int32_t[]){place.list, place.index}, 2);
}

static json_t *comment_of_member(place_t place, size_t member) {
    return comment_at(place.file, (int32_t[]){place.list, place.index, MEMBERS, (int32_t)member},
                      4);
}

/* Adds a sentence or a paragraph to the object's description, and releases it. */
static void describe(json_t *object, json_t *text) {
    const char *before = json_string_value(json_object_get(object, "description"));
    if (json_string_length(text) > 0) {
        json_object_set_new(object, "description",
                            json_sprintf("%s%s%s", before ? before : "", before ? "\n\n" : "",
                                         json_string_value(text)));
    }
    json_decref(text);
}

static json_t *refer_to(const char *type_name);

/* One value of the field, as common/json writes it. */
static json_t *value_schema(const field_t *field) {
    if (is_time(field)) return json_pack("{ss ss}", "type", "string", "format", "date-time");
    switch (field->type) {
    case FIELD_TYPE(MESSAGE):
    case FIELD_TYPE(ENUM):
        return refer_to(field->type_name);
    case FIELD_TYPE(STRING):
        return json_pack("{ss}", "type", "string");
    case FIELD_TYPE(BYTES):
        return json_pack("{ss ss}", "type", "string", "contentEncoding", "base64");
    case FIELD_TYPE(BOOL):
        return json_pack("{ss}", "type", "boolean");
    case FIELD_TYPE(DOUBLE):
        return json_pack("{ss ss}", "type", "number", "format", "double");
    case FIELD_TYPE(INT32):
    case FIELD_TYPE(SINT32):
        return json_pack("{ss ss}", "type", "integer", "format", "int32");
    case FIELD_TYPE(UINT32):
        /* OpenAPI's own formats are signed, and int32 is too narrow. */
        return json_pack("{ss ss si sI}", "type", "integer", "format", "int64", "minimum", 0,
                         "maximum", (json_int_t)UINT32_MAX);
    case FIELD_TYPE(INT64):
        return json_pack("{ss ss}", "type", "string", "pattern", "^-?[0-9]+$");
    case FIELD_TYPE(UINT64):
        return json_pack("{ss ss}", "type", "string", "pattern", "^[0-9]+$");
    default:
        errx(1, "%s has a type that the JSON mapping does not know", field->name);
    }
}

static void fill_message(json_t *schema, place_t place) {
    const message_t *message = place.file->message_type[place.index];
    json_t *properties = json_object();
    for (size_t i = 0; i < message->n_field; i++) {
        const field_t *field = message->field[i];
        json_t *property = value_schema(field);
        if (field->label == GOOGLE__PROTOBUF__FIELD_DESCRIPTOR_PROTO__LABEL__LABEL_REPEATED)
            property = json_pack("{ss so}", "type", "array", "items", property);
        describe(property, comment_of_member(place, i));
        if (field->has_oneof_index) {
            describe(property, json_sprintf("At most one `%s` is set.",
                                            message->oneof_decl[field->oneof_index]->name));
        }
        json_object_set_new(properties, field->json_name, property);
    }
    describe(schema, comment_of(place));
    json_object_update_new(schema,
                           json_pack("{ss so}", "type", "object", "properties", properties));
}

static void fill_enum(json_t *schema, place_t place) {
    const Google__Protobuf__EnumDescriptorProto *type = place.file->enum_type[place.index];
    json_t *names = json_array();
    describe(schema, comment_of(place));
    for (size_t i = 0; i < type->n_value; i++) {
        json_t *meaning = comment_of_member(place, i);
        describe(schema,
                 json_sprintf("- `%s`: %s", type->value[i]->name, json_string_value(meaning)));
        json_decref(meaning);
        json_array_append_new(names, json_string(type->value[i]->name));
    }
    json_object_update_new(schema, json_pack("{ss so}", "type", "string", "enum", names));
}

static place_t place_of_type(const char *name) {
    for (size_t f = 0; f < set->n_file; f++) {
        const file_t *file = set->file[f];
        if (!is_public(file)) continue;
        for (size_t i = 0; i < file->n_message_type; i++)
            if (strcmp(file->message_type[i]->name, name) == 0)
                return (place_t){file, FILE_MESSAGES, (int32_t)i};
        for (size_t i = 0; i < file->n_enum_type; i++)
            if (strcmp(file->enum_type[i]->name, name) == 0)
                return (place_t){file, FILE_ENUMS, (int32_t)i};
    }
    errx(1, "%s must be declared at the top level of the package hap.v1", name);
}

static void add_schema(const char *name) {
    if (json_object_get(schemas, name)) return;
    /* It is listed before it is filled, as a message may contain its own type. */
    json_t *schema = json_object();
    json_object_set_new(schemas, name, schema);
    place_t place = place_of_type(name);
    (place.list == FILE_ENUMS ? fill_enum : fill_message)(schema, place);
}

static json_t *refer_to(const char *type_name) {
    const char *name = type_name + strlen(PACKAGE);
    add_schema(name);
    return json_pack("{ss+}", "$ref", "#/components/schemas/", name);
}

/* Says who may call, to people in the description and to programs in `x-senders`. */
static void add_senders(json_t *operation, const method_t *method) {
    Hap__V1__CallOptions *call = call_options_of(method->name, method->options);
    unsigned roles = roles_of(call);
    hap__v1__call_options__free_unpacked(call, NULL);
    json_t *senders = json_array();
    char words[256] = "";
    size_t size = 0;
    for (unsigned i = 0; i < hap__v1__sender__descriptor.n_values; i++) {
        const ProtobufCEnumValue *sender = &hap__v1__sender__descriptor.values[i];
        if (!(roles & 1U << sender->value)) continue;
        json_array_append_new(senders, json_string(sender->name));
        size += (size_t)snprintf(words + size, sizeof words - size, "%s%s", size ? ", " : "",
                                 sender->name + strlen("SENDER_"));
    }
    for (char *at = words; *at; at++) *at = (char)(*at == '_' ? ' ' : tolower(*at));
    describe(operation, json_sprintf("Sent by: %s.", words));
    json_object_set_new(operation, "x-senders", senders);
    if (roles & 1U << HAP__V1__SENDER__SENDER_ANYBODY)
        json_object_set_new(operation, "security", json_array());
}

static json_t *content_of(const method_t *method, const char *type_name) {
    const char *media = method->server_streaming ? "application/connect+json" : "application/json";
    return json_pack("{s{so}}", media, "schema", refer_to(type_name));
}

static void add_operation(place_t place, size_t index) {
    const Google__Protobuf__ServiceDescriptorProto *service = place.file->service[place.index];
    const method_t *method = service->method[index];
    const char *answer = method->server_streaming
                             ? "A stream. The request and each message follow five bytes of "
                               "framing, as the Connect protocol specifies. An error comes as the "
                               "last message."
                             : "The call succeeded.";
    json_t *operation =
        json_pack("{s[s] ss ss s{sb so} s{s{ss so} s{ss}}}", "tags", service->name, "operationId",
                  method->name, "summary", method->name, "requestBody", "required", true, "content",
                  content_of(method, method->input_type), "responses", "200", "description", answer,
                  "content", content_of(method, method->output_type), "default", "$ref",
                  "#/components/responses/Error");
    describe(operation, comment_of_member(place, index));
    add_senders(operation, method);
    json_t *path = json_sprintf("/%s.%s/%s", place.file->package, service->name, method->name);
    json_object_set_new(json_object_get(document, "paths"), json_string_value(path),
                        json_pack("{so}", "post", operation));
    json_decref(path);
}

static void add_service(place_t place) {
    const Google__Protobuf__ServiceDescriptorProto *service = place.file->service[place.index];
    json_t *tag = json_pack("{ss}", "name", service->name);
    describe(tag, comment_of(place));
    json_array_append_new(json_object_get(document, "tags"), tag);
    for (size_t i = 0; i < service->n_method; i++) add_operation(place, i);
}

int main(int argc, char **argv) {
    if (argc != 5) errx(2, "usage: openapi DESCRIPTOR_SET BASE VERSION OUTPUT");
    descriptors_load(argv[1]);
    json_error_t error;
    document = json_load_file(argv[2], JSON_REJECT_DUPLICATES, &error);
    if (!document) errx(1, "%s:%d: %s", argv[2], error.line, error.text);
    schemas = json_object_get(json_object_get(document, "components"), "schemas");
    json_object_set_new(json_object_get(document, "info"), "version", json_string(argv[3]));

    for (size_t f = 0; f < set->n_file; f++)
        for (size_t s = 0; s < set->file[f]->n_service; s++)
            add_service((place_t){set->file[f], FILE_SERVICES, (int32_t)s});
    /* The base refers to these. */
    add_schema("Refusal");
    add_schema("WebhookPayload");
    if (json_dump_file(document, argv[4], JSON_COMPACT) != 0) err(1, "%s", argv[4]);
    return 0;
}
