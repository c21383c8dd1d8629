/* What `hap adjudicate` skipped or had to guess. It may be the host's own slip, so all of it is
 * named on standard error. */
#pragma once

#include <stdbool.h>

#include "common/base/arena.h"

/* Where something was given. At most one member is set. */
typedef struct {
    unsigned line;     /* Of the mail. */
    const char *field; /* Its path in a scenario, such as "rounds[0].orders[1]". */
    const char *flag;  /* Without the dashes. */
} source_t;

#define AT_LINE(number) ((source_t){.line = (number)})
#define AT_FIELD(arena, ...) ((source_t){.field = arena_printf(arena, __VA_ARGS__)})
#define NOWHERE ((source_t){0})

typedef struct {
    source_t source;
    char *text; /* One printable line. */
    bool needs_mending;
} warning_t;

typedef struct {
    arena_t *arena;
    size_t n_items;
    warning_t *items;
} warnings_t;

/* For what the rules leave out, such as a late answer or an illegal order, and for a guess. */
#define WARN(warnings, source, ...) warnings_add(warnings, false, source, __VA_ARGS__)

/* For what could not be read. The result may be wrong until the host mends it. */
#define WARN_TO_MEND(warnings, source, ...) warnings_add(warnings, true, source, __VA_ARGS__)

void warnings_add(warnings_t *warnings, bool needs_mending, source_t source, const char *format,
                  ...) PRINTF_LIKE(4, 5);

size_t warnings_to_mend(const warnings_t *warnings);

/* What somebody typed, in quotes and on one line. Long text is cut short. */
char *quoted(arena_t *arena, const char *text);
