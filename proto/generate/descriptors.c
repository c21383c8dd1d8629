#include "proto/generate/descriptors.h"

#include <err.h>
#include <stdio.h>
#include <string.h>

enum { INPUT_SIZE_MAX = 4 << 20 };

Google__Protobuf__FileDescriptorSet *set;

void descriptors_load(const char *path) {
    static uint8_t input[INPUT_SIZE_MAX];
    FILE *in = fopen(path, "rb");
    if (!in) err(1, "%s", path);
    size_t size = fread(input, 1, sizeof input, in);
    if (!feof(in) || fclose(in) != 0) errx(1, "%s could not be read to its end", path);
    set = (void *)protobuf_c_message_unpack(&google__protobuf__file_descriptor_set__descriptor,
                                            NULL, size, input);
    if (!set) errx(1, "%s is no descriptor set", path);
}

bool is_public(const file_t *file) {
    return strcmp(file->package, "hap.v1") == 0;
}

const message_t *message_named(const char *name) {
    for (size_t f = 0; f < set->n_file; f++) {
        const file_t *file = set->file[f];
        for (size_t m = 0; is_public(file) && m < file->n_message_type; m++)
            if (strcmp(file->message_type[m]->name, name + strlen(PACKAGE)) == 0)
                return file->message_type[m];
    }
    errx(1, "%s is stored or called, so it must be in the package hap.v1", name);
}

bool is_time(const field_t *field) {
    return field->type_name && strcmp(field->type_name, ".google.protobuf.Timestamp") == 0;
}

const ProtobufCMessageUnknownField *find_option(const void *options, uint32_t number) {
    const ProtobufCMessage *message = options;
    for (unsigned i = 0; message && i < message->n_unknown_fields; i++)
        if (message->unknown_fields[i].tag == number) return &message->unknown_fields[i];
    return NULL;
}

Hap__V1__CallOptions *call_options_of(const char *name, const void *options) {
    const ProtobufCMessageUnknownField *option = find_option(options, CALL_OPTION);
    if (!option) errx(1, "%s needs the option (call); see proto/hap/v1/options.proto", name);
    /* The bytes start with their length, which is below 128. */
    Hap__V1__CallOptions *call =
        hap__v1__call_options__unpack(NULL, option->len - 1, option->data + 1);
    if (!call || !call->n_roles) errx(1, "%s must state its roles", name);
    return call;
}

unsigned roles_of(const Hap__V1__CallOptions *call) {
    unsigned roles = 0;
    for (size_t i = 0; i < call->n_roles; i++) roles |= 1U << call->roles[i];
    if (roles & 1U << HAP__V1__SENDER__SENDER_HOST) roles |= 1U << HAP__V1__SENDER__SENDER_API_KEY;
    return roles;
}
