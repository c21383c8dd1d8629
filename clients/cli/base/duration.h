/* Lengths of time as people write and read them. */
#pragma once

#include <stdint.h>

#include "common/base/arena.h"

/* Reads such as `90s`, `5 min`, `1h30m`, `1.5 hours` or `2 days and 6 hours`. A number by itself
 * counts seconds. It refuses what could be meant in two ways, such as `1:30` or `1h30`. */
MUST_CHECK status_t duration_parse(const char *text, uint32_t *seconds, problem_t *problem);

/* Returns the exact length, such as "90 seconds", "24 hours" or "2 days 6 hours". */
char *duration_text(arena_t *arena, uint32_t seconds);
