/* Checks of protobuf from outside, which protobuf-c does not make. A client's bytes come here
 * through wire_canonicalize(). */
#pragma once

#include "common/base/message.h"

/* INVALID_ARGUMENT, naming the field, unless `wire` is a well-formed message of that type with no
 * unknown field or enum value, no NUL or bad UTF-8 in a string, no number that is not finite or out
 * of range, no single field given twice and no nesting past MESSAGE_DEPTH_MAX. */
MUST_CHECK status_t wire_validate(const ProtobufCMessageDescriptor *descriptor, bytes_t wire,
                                  problem_t *problem);
