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

/* Where a message keeps the field of that name, as in the .proto file; NULL if it has none. */
void *message_field(const ProtobufCMessage *message, const char *name);

/* Sets a string field, if the message has it and it is empty. */
void message_default_text(ProtobufCMessage *message, const char *name, const char *text);
