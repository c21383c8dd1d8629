/* The canonical proto3 JSON mapping, for any message, from its descriptor. It knows the field types
 * that proto/ uses: no maps, floats, sint64 or fixed integers. For one thread only. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "common/base/message.h"

/* Of messages within messages, in JSON and in binary input alike. */
enum { MESSAGE_DEPTH_MAX = 16 };

typedef enum {
    JSON_ONE_LINE = 0,
    JSON_INDENTED = 1, /* By two spaces, with no newline at the end. */
    JSON_DEFAULTS = 2, /* Also writes zeros, empty strings and empty lists, outside oneofs. */
} json_style_t;

/* Appends the message, or `null` if it holds a time outside the years 1 to 9999. `style` is a union
 * of json_style_t. */
void json_write(const ProtobufCMessage *message, unsigned style, buffer_t *out);

/* Appends compact JSON straight from a message's wire form, whose fields may come in any order.
 * Unknown fields are left out. False, with `out` as it was, if the bytes are no such message. */
MUST_CHECK bool json_write_wire(const ProtobufCMessageDescriptor *descriptor, bytes_t wire,
                                buffer_t *out);

/* The name in JSON of the field with that number, which the message must have. */
const char *json_field_name(const ProtobufCMessageDescriptor *descriptor, uint32_t number);

/* Appends text as a JSON string, quotes included. */
void json_write_string(const char *text, size_t size, buffer_t *out);

/* Reads one JSON object into a new message in `arena`; `message` is the address of a pointer to
 * that type. Takes camelCase and the original field names. Refuses unknown and repeated fields,
 * wrong types, NULs and bad UTF-8 with INVALID_ARGUMENT, naming the field and what would be
 * accepted. */
MUST_CHECK status_t json_read(arena_t *arena, const ProtobufCMessageDescriptor *descriptor,
                              bytes_t text, void *message, problem_t *problem);

/* The two steps of json_read(), for JSON that holds a message somewhere inside. The caller releases
 * the tree with json_decref(); the message does not point into it. */
MUST_CHECK status_t json_parse(bytes_t text, json_t **tree, problem_t *problem);
MUST_CHECK status_t json_read_tree(arena_t *arena, const ProtobufCMessageDescriptor *descriptor,
                                   json_t *tree, void *message, problem_t *problem);
