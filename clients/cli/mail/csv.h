/* Splits text into rows and cells, with libcsv. */
#pragma once

#include "clients/cli/base/text.h"

typedef struct {
    unsigned line; /* On which it begins. */
    words_t cells; /* Without their outer spaces. */
} csv_row_t;

typedef struct {
    size_t n_rows;
    csv_row_t *rows;
    unsigned unclosed_line; /* Of the row in which a quote is never closed, or 0. */
} csv_t;

csv_t csv_split(arena_t *arena, const char *text, char delimiter);
