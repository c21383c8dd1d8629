/* What the columns of a spreadsheet seem to hold, by their titles or by the cells of one row. */
#pragma once

#include "clients/cli/mail/titles.h"

typedef struct {
    column_kind_t kind;
    const char *title; /* Empty if it has none. */

    /* header.h sets the rest. */
    const char *field; /* The part of an order that its cells give, such as "attack", or NULL. */
    size_t round;      /* Its place in the header's `rounds`, or 0 if it is for no one round. */
    size_t filled, times, names; /* The numbers of its cells that hold anything, and these. */
    bool hints_at_mail;          /* One of its cells does. */
} column_t;

/* A column for each cell, or NULL if the row is no header. */
column_t *columns_of_header(arena_t *arena, words_t cells);

/* The same for a row that has no header: a time where there is one, the first word as the name, and
 * the rest as text. */
column_t *columns_of_row(arena_t *arena, words_t cells);

/* Whether the cell holds a time and nothing else. */
bool cell_is_stamp(const char *cell);

/* Whether the cell holds more than a number. */
bool cell_has_letter(const char *cell);
