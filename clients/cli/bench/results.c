#include "clients/cli/bench/results.h"

#include <stdarg.h>
#include <stdio.h>

static void begin_field(results_t *results, const char *name) {
    buffer_printf(&results->json, "%s\"%s\":", results->json.size ? "," : "", name);
}

void results_note(results_t *results, const char *name, const char *value) {
    begin_field(results, name);
    buffer_printf(&results->json, "\"%s\"", value);
}

void results_heading(results_t *results, const char *format, ...) {
    char heading[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(heading, sizeof heading, format, arguments);
    va_end(arguments);
    buffer_printf(&results->text, "%s%s\n", results->text.size ? "\n" : "", heading);
}

void results_add(results_t *results, const char *name, const char *words, int decimals,
                 double value) {
    begin_field(results, name);
    buffer_printf(&results->json, "%.*f", decimals, value);
    if (words) buffer_printf(&results->text, "  %10.*f  %s\n", decimals, value, words);
}

void results_add_each(results_t *results, const char *name, const meter_t *meter,
                      const double *values, double per) {
    begin_field(results, name);
    buffer_append_text(&results->json, "{");
    for (size_t i = 0; i < meter->count; i++) {
        buffer_printf(&results->json, "%s\"%s\":%.1f", i ? "," : "", meter->names[i],
                      values[i] / per);
        buffer_printf(&results->text, "  %10.1f    in %s\n", values[i] / per, meter->names[i]);
    }
    buffer_append_text(&results->json, "}");
}

void results_print(results_t *results, bool as_json) {
    printf(as_json ? "{%s}\n" : "%s", buffer_text(as_json ? &results->json : &results->text));
}

void results_fini(results_t *results) {
    buffer_fini(&results->json);
    buffer_fini(&results->text);
}
