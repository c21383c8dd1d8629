/* The API's methods by name, and the fields that their requests share. */
#pragma once

#include "common/base/message.h"

typedef struct {
    const ProtobufCServiceDescriptor *service;
    const ProtobufCMethodDescriptor *method;
} api_method_t;

/* Finds "HuntService/SubmitOrder", with or without "hap.v1.", in any letter case. The problem
 * lists what there is. */
MUST_CHECK status_t api_method_find(const char *name, api_method_t *found, problem_t *problem);

/* Returns the address of the field that has this name in the .proto file, or NULL. */
void *message_field(const ProtobufCMessage *message, const char *name);

/* Sets a string field, if the message has it and it is empty. */
void message_default_text(ProtobufCMessage *message, const char *name, const char *text);
