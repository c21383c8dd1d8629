/* What the columns of a spreadsheet hold, by their header or by the cells of one row. */
#pragma once

#include "clients/cli/base/text.h"

#define GYUL_WORDS "gyul|gyeol|결"

typedef enum {
    COLUMN_OTHER,
    COLUMN_NAME,
    COLUMN_TIME,
    COLUMN_DATE,
    COLUMN_ROUND,
    COLUMN_TEXT, /* The only kind of which a row may have several. */
    COLUMN_KINDS,
} column_t;

/* The kind of each cell's column, or NULL if the row is no header. */
column_t *columns_of_header(arena_t *arena, words_t cells);

/* The same for a row that has no header: a time where there is one, the first word as the name, and
 * the rest as text. */
column_t *columns_of_row(arena_t *arena, words_t cells);

/* Whether the title asks for a GYUL, as "Do you call GYUL?" does; and whether for nothing else. */
bool title_asks_for_gyul(const char *title);
bool title_asks_only_for_gyul(const char *title);

/* Whether the cell holds a time and nothing else. */
bool cell_is_stamp(const char *cell);
