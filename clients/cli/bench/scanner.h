/* Picks a few fields out of a message, in protobuf or in JSON, in one pass and without allocating.
 * Unpacking every view would cost the load generator more than it costs the server to send it. */
#pragma once

#include <stdbool.h>

#include "common/base/buffer.h"

typedef struct {
    bytes_t text;    /* Of a string; JSON's escapes are left as they are. */
    uint64_t number; /* Of a whole number or a switch. */
} scan_value_t;

/* A field that is wanted. A list of them ends with {0}. */
typedef struct scan_field {
    const char *json_name;
    uint32_t number;
    /* Gets each value. For a message it is called after the inner fields, and may be NULL. */
    void (*take)(void *context, scan_value_t value);
    /* For a message, the fields to read. `choose`, if set, returns them, or NULL to skip it. */
    const struct scan_field *inner;
    const struct scan_field *(*choose)(void *context);
    bool is_numbers; /* A repeated number, which protobuf packs. */
} scan_field_t;

/* False if the message is malformed. */
MUST_CHECK bool scan_protobuf(bytes_t message, const scan_field_t *wanted, void *context);

/* The same for JSON without white space, as the gateway writes it. */
MUST_CHECK bool scan_json(bytes_t message, const scan_field_t *wanted, void *context);
