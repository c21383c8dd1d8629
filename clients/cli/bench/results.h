/* A benchmark's results, each with a name for JSON and words for people. */
#pragma once

#include "clients/cli/bench/meter.h"
#include "common/base/buffer.h"

/* A zeroed struct holds no results. */
typedef struct {
    buffer_t json;
    buffer_t text;
} results_t;

/* Adds a setting to the JSON only. `value` must need no escaping. */
void results_note(results_t *results, const char *name, const char *value);

/* Adds a heading to the text only. */
void results_heading(results_t *results, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds a number. If `words` is NULL, it goes into the JSON only. */
void results_add(results_t *results, const char *name, const char *words, int decimals,
                 double value);

/* Adds one value for each process, divided by `per`. */
void results_add_each(results_t *results, const char *name, const meter_t *meter,
                      const double *values, double per);

/* Prints one line of JSON, or the summary. */
void results_print(results_t *results, bool as_json);

void results_fini(results_t *results);
