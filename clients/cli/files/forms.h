/* The forms that one field's value may take in a file that a person wrote. */
#pragma once

#include <jansson.h>

#include "common/base/message.h"

/* A field of the message that is being read. */
typedef struct {
    arena_t *arena;
    problem_t *problem;
    const ProtobufCMessageDescriptor *owner;
    const ProtobufCFieldDescriptor *field;
    const char *name; /* The field's, in camelCase. */
} place_t;

/* Each sets `*strict` to a new value in the API's form. It leaves it NULL for a value that is in
 * that form already or in none, which the strict reader then reads or refuses. The first is for all
 * of a repeated field's value, and the second for one item, or for the value of any other field. */
MUST_CHECK status_t form_of_list(const place_t *place, json_t *value, json_t **strict);
MUST_CHECK status_t form_of_item(const place_t *place, json_t *value, json_t **strict);
