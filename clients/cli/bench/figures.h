/* A benchmark's results, each with a name for JSON and words for people. */
#pragma once

#include "clients/cli/bench/meter.h"
#include "common/base/buffer.h"

/* Zeroed, it is empty. */
typedef struct {
    buffer_t json;
    buffer_t text;
} figures_t;

/* A setting, for JSON alone. `value` must need no escaping. */
void figures_note(figures_t *figures, const char *name, const char *value);

/* A heading, for people alone. */
void figures_heading(figures_t *figures, const char *format, ...) PRINTF_LIKE(2, 3);

/* Without `words` it goes into the JSON alone. */
void figures_add(figures_t *figures, const char *name, const char *words, int decimals,
                 double value);

/* One value for each process, each divided by `per`. */
void figures_add_each(figures_t *figures, const char *name, const meter_t *meter,
                      const double *values, double per);

/* Prints one line of JSON, or the summary. */
void figures_print(figures_t *figures, bool as_json);

void figures_fini(figures_t *figures);
