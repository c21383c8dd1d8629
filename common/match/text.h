/* The free text that people give a match. It is checked on admission, and never in a replay. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/base/arena.h"

/* Valid UTF-8 of at most `characters_max` characters, none of them a control character or one that
 * reorders text. */
MUST_CHECK status_t text_check_line(const char *field, const char *text, size_t characters_max,
                                    problem_t *problem);

/* The same, for a message, which may hold line breaks and tabs and set its own direction. */
MUST_CHECK status_t text_check_lines(const char *field, const char *text, size_t characters_max,
                                     problem_t *problem);

char *text_hex(const uint8_t *bytes, size_t size, arena_t *arena);

/* The SHA-256 of a text, in hex. */
char *text_hash(const char *text, arena_t *arena);

/* Typed to fit protobuf fields. */
static inline char *text_or_empty(const char *text) {
    return text ? (char *)text : "";
}
