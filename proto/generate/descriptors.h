/* The descriptor set that protoc wrote, as the build's generators read it. Whatever fails here ends
 * the program, and so the build. */
#pragma once

#include <stdbool.h>

#include "hap/v1/options.pb-c.h"

typedef Google__Protobuf__FileDescriptorProto file_t;
typedef Google__Protobuf__DescriptorProto message_t;
typedef Google__Protobuf__FieldDescriptorProto field_t;
typedef Google__Protobuf__MethodDescriptorProto method_t;

#define PACKAGE ".hap.v1."
#define FIELD_TYPE(name) GOOGLE__PROTOBUF__FIELD_DESCRIPTOR_PROTO__TYPE__TYPE_##name
enum { CALL_OPTION = 51000, HOLDS_OPTION = 51001 };

extern Google__Protobuf__FileDescriptorSet *set;

/* Reads the file into `set`. */
void descriptors_load(const char *path);

bool is_public(const file_t *file);

/* Finds a public message by its full name, such as ".hap.v1.Entry". */
const message_t *message_named(const char *name);

/* Whether the field holds a google.protobuf.Timestamp. */
bool is_time(const field_t *field);

/* protobuf-c does not know extensions, so it leaves an option among the unknown fields. */
const ProtobufCMessageUnknownField *find_option(const void *options, uint32_t number);

/* The option (call) of the method or command of that name. The caller frees it. */
Hap__V1__CallOptions *call_options_of(const char *name, const void *options);

/* Who may make the call, as a bit for each Sender. An API key may do whatever a host may. */
unsigned roles_of(const Hap__V1__CallOptions *call);
