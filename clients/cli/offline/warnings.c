#include "clients/cli/offline/warnings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "common/base/refusal.h"
#include "common/base/utf8.h"

enum { WARNING_SIZE = 1000, QUOTED_BYTES_MAX = 80 };

void warnings_add(warnings_t *warnings, bool needs_mending, source_t source, const char *format,
                  ...) {
    char text[WARNING_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    utf8_make_printable(text);
    warning_t warning = {source, arena_string(warnings->arena, text), needs_mending};
    ARENA_PUSH(warnings->arena, warnings, items, warning);
}

size_t warnings_to_mend(const warnings_t *warnings) {
    size_t count = 0;
    for (size_t i = 0; i < warnings->n_items; i++) count += warnings->items[i].needs_mending;
    return count;
}

char *quoted(arena_t *arena, const char *text) {
    return arena_printf(arena, "\"%s%s\"", excerpt(text, QUOTED_BYTES_MAX).text,
                        strlen(text) > QUOTED_BYTES_MAX ? "..." : "");
}
