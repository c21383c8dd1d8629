#include "clients/cli/bench/figures.h"

#include <stdarg.h>
#include <stdio.h>

static void begin_field(figures_t *figures, const char *name) {
    buffer_printf(&figures->json, "%s\"%s\":", figures->json.size ? "," : "", name);
}

void figures_note(figures_t *figures, const char *name, const char *value) {
    begin_field(figures, name);
    buffer_printf(&figures->json, "\"%s\"", value);
}

void figures_heading(figures_t *figures, const char *format, ...) {
    char heading[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(heading, sizeof heading, format, arguments);
    va_end(arguments);
    buffer_printf(&figures->text, "%s%s\n", figures->text.size ? "\n" : "", heading);
}

void figures_add(figures_t *figures, const char *name, const char *words, int decimals,
                 double value) {
    begin_field(figures, name);
    buffer_printf(&figures->json, "%.*f", decimals, value);
    if (words) buffer_printf(&figures->text, "  %10.*f  %s\n", decimals, value, words);
}

void figures_add_each(figures_t *figures, const char *name, const meter_t *meter,
                      const double *values, double per) {
    begin_field(figures, name);
    buffer_append_text(&figures->json, "{");
    for (size_t i = 0; i < meter->count; i++) {
        buffer_printf(&figures->json, "%s\"%s\":%.1f", i ? "," : "", meter->names[i],
                      values[i] / per);
        buffer_printf(&figures->text, "  %10.1f    in %s\n", values[i] / per, meter->names[i]);
    }
    buffer_append_text(&figures->json, "}");
}

void figures_print(figures_t *figures, bool as_json) {
    printf(as_json ? "{%s}\n" : "%s", buffer_text(as_json ? &figures->json : &figures->text));
}

void figures_fini(figures_t *figures) {
    buffer_fini(&figures->json);
    buffer_fini(&figures->text);
}
