/* The free text that people give a match. Problems begin with the field's name. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/base/arena.h"

/* Valid UTF-8 of at most `characters_max` characters, none of them a control character. */
MUST_CHECK status_t text_check_line(const char *field, const char *text, size_t characters_max,
                                    problem_t *problem);

/* The same, but line breaks and tabs are allowed. */
MUST_CHECK status_t text_check_lines(const char *field, const char *text, size_t characters_max,
                                     problem_t *problem);

/* Puts the field's name before the problem of a call that failed. */
MUST_CHECK status_t in_field(const char *field, status_t status, problem_t *problem);

char *text_hex(const uint8_t *bytes, size_t size, arena_t *arena);
