/* Writes the tables of common/base/methods.h from the options in proto/hap/v1. It fails, and so
 * fails the build, where a call or a stored field does not say how it is to be treated.
 *
 * Usage: method_table DESCRIPTOR_SET OUTPUT */
#include <ctype.h>
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "proto/generate/descriptors.h"

enum { MESSAGES_MAX = 1024 };

static const message_t *entry;
static FILE *out;

/* Writes the address of a message's or a service's descriptor, as protoc-c spells it. */
static void put_descriptor(const char *name) {
    fputs("&hap__v1__", out);
    for (const char *letter = name; *letter; letter++) {
        if (letter > name && isupper(*letter) && !isupper(letter[-1])) fputc('_', out);
        fputc(tolower(*letter), out);
    }
    fputs("__descriptor", out);
}

static Hap__V1__Holds holds_of(const field_t *field) {
    if (strcmp(field->name, "match_id") == 0 || strcmp(field->name, "request_id") == 0)
        return HAP__V1__HOLDS__HOLDS_CREDENTIAL;
    const ProtobufCMessageUnknownField *option = find_option(field->options, HOLDS_OPTION);
    return option ? option->data[0] : HAP__V1__HOLDS__HOLDS_UNSPECIFIED;
}

/* The request that a command of Entry stores: the command itself, or its field `request`. */
static const message_t *request_of(const field_t *command) {
    const message_t *message = message_named(command->type_name);
    for (size_t i = 0; i < message->n_field; i++)
        if (strcmp(message->field[i]->name, "request") == 0)
            return message_named(message->field[i]->type_name);
    return message;
}

/* The number of the field of Entry that stores this request, or 0. */
static int command_number(const message_t *request) {
    for (size_t i = 0; i < entry->n_field; i++)
        if (entry->field[i]->has_oneof_index && request_of(entry->field[i]) == request)
            return entry->field[i]->number;
    return 0;
}

/* A time is a message too, but it comes from another package and holds nothing to mark. */
static bool is_own_message(const field_t *field) {
    return field->type == FIELD_TYPE(MESSAGE) && !is_time(field);
}

static unsigned holds_within(const message_t *message) {
    unsigned holds = 0;
    for (size_t i = 0; i < message->n_field; i++) {
        const field_t *field = message->field[i];
        holds |= 1U << holds_of(field);
        if (is_own_message(field)) holds |= holds_within(message_named(field->type_name));
    }
    return holds;
}

/* Ends a row with what the options say. */
static void put_options(const char *name, const void *options, const message_t *request,
                        bool is_method) {
    Hap__V1__CallOptions *call = call_options_of(name, options);
    if (is_method && !call->route) errx(1, "%s must state its route", name);
    int command = command_number(request);
    if (command && !call->visibility)
        errx(1, "%s is a command, so it must state its visibility in exports", name);
    if (!command && call->visibility)
        errx(1, "%s has a visibility, so Entry in record.proto needs a field for it", name);
    if (call->stored_as_another) command = -1; /* STORED_AS_ANOTHER. */

    unsigned long long unstored = 0;
    for (size_t i = 0; i < request->n_field; i++)
        if (holds_of(request->field[i]) == HAP__V1__HOLDS__HOLDS_CREDENTIAL)
            unstored |= 1ULL << request->field[i]->number;

    if (call->match_is_optional) fputs(".match_is_optional = true, ", out);
    if (call->may_wait) fputs(".may_wait = true, ", out);
    fputs(".request = ", out);
    put_descriptor(request->name);
    fprintf(out,
            ", .roles = %#x, .route = %d, .cost = %d, .visibility = %d, .command = %u, "
            ".unstored_fields = %#llx, .holds = %#x},\n",
            roles_of(call), call->route, call->cost, call->visibility, (unsigned)command, unstored,
            command ? holds_within(request) : 0);
    hap__v1__call_options__free_unpacked(call, NULL);
}

/* Writes a row for each method, and notes in `rows` where each command's is. */
static int put_methods(const file_t *file, int count, int rows[]) {
    for (size_t s = 0; s < file->n_service; s++) {
        for (size_t m = 0; m < file->service[s]->n_method; m++) {
            const method_t *method = file->service[s]->method[m];
            const message_t *request = message_named(method->input_type);
            fputs("    {.service = ", out);
            put_descriptor(file->service[s]->name);
            fprintf(out, ", .index = %zu, .is_stream = %d, .response = ", m,
                    method->server_streaming);
            put_descriptor(message_named(method->output_type)->name);
            fputs(", ", out);
            put_options(method->name, method->options, request, true);
            rows[command_number(request)] = ++count;
        }
    }
    return count;
}

static void put_specs(void) {
    int rows[MESSAGES_MAX] = {0}; /* By the command's number, counted from 1. */
    int count = 0;
    fputs("const method_spec_t method_specs[] = {\n", out);
    for (size_t f = 0; f < set->n_file; f++)
        if (is_public(set->file[f])) count = put_methods(set->file[f], count, rows);
    int method_count = count;
    for (size_t i = 0; i < entry->n_field; i++) {
        const field_t *command = entry->field[i];
        if (!command->has_oneof_index || rows[command->number]) continue;
        fputs("    {", out);
        put_options(command->name, command->options, request_of(command), false);
        rows[command->number] = ++count;
    }
    fprintf(out, "};\nconst size_t method_count = %d, method_spec_count = %d;\n\n", method_count,
            count);
    fputs("const method_spec_t *method_of_command(uint32_t number) {\n    switch (number) {\n",
          out);
    for (int number = 1; number < MESSAGES_MAX; number++)
        if (rows[number])
            fprintf(out, "    case %d: return &method_specs[%d];\n", number, rows[number] - 1);
    fputs("    default: return NULL;\n    }\n}\n\n", out);
}

/* Writes a row for each field, in a message or below it, that holds something personal or secret.
 */
static void put_marked_fields(const message_t *message) {
    static const message_t *seen[MESSAGES_MAX];
    size_t place = 0;
    while (seen[place] && seen[place] != message) place++;
    if (seen[place]) return;
    seen[place] = message;

    for (size_t i = 0; i < message->n_field; i++) {
        const field_t *field = message->field[i];
        Hap__V1__Holds holds = holds_of(field);
        if (holds > HAP__V1__HOLDS__HOLDS_PLAIN) {
            fputs("    {", out);
            put_descriptor(message->name);
            fprintf(out, ", %d, %d},\n", field->number, holds);
        } else if (is_own_message(field)) {
            put_marked_fields(message_named(field->type_name));
        } else if (!holds &&
                   (field->type == FIELD_TYPE(STRING) || field->type == FIELD_TYPE(BYTES))) {
            errx(1, "%s.%s is stored, so it needs the option (holds)", message->name, field->name);
        }
    }
}

int main(int argc, char **argv) {
    out = argc == 3 ? fopen(argv[2], "w") : NULL;
    if (!out) errx(2, "usage: method_table DESCRIPTOR_SET OUTPUT");
    descriptors_load(argv[1]);
    entry = message_named(PACKAGE "Entry");

    fputs("/* Generated from the options in proto/hap/v1. */\n#include \"common/base/methods.h\"\n",
          out);
    for (size_t f = 0; f < set->n_file; f++) {
        const char *name = set->file[f]->name;
        if (is_public(set->file[f]))
            fprintf(out, "#include \"%.*s.pb-c.h\"\n", (int)strcspn(name, "."), name);
    }
    put_specs();
    fputs("const marked_field_t marked_fields[] = {\n", out);
    put_marked_fields(entry);
    fputs("    {0},\n};\n", out);
    return fclose(out) != 0;
}
