/* Fills a message from a jansson tree, strictly or as people write. Private to common/json. */
#pragma once

#include "common/json/json.h"

typedef struct {
    arena_t *arena;
    problem_t *problem;
    bool loose_keys;     /* Any letter case, and stray spaces. */
    bool loose_values;   /* Stray spaces, and a whole number where text is expected. */
    buffer_t *failed_at; /* If not NULL, gets the path of what could not be read. */
    unsigned depth;
} reader_t;

MUST_CHECK status_t reader_read(reader_t *reader, const ProtobufCMessageDescriptor *descriptor,
                                json_t *tree, void *message);

/* Parses as json_parse() does, but leaves the wording of a failure to the caller. */
json_t *reader_parse(bytes_t text, json_error_t *error);

/* Why parsing failed, without the line and column. */
const char *reader_parse_cause(const json_error_t *error);
