/* A time of day, with or without a date, as people, chats and spreadsheets write it. Which moment
 * it means depends on the other stamps in the file, and timeline.h works that out. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { STAMP_TEXT_SIZE = 64 };

typedef enum {
    DATE_NONE,
    DATE_KNOWN,
    DATE_UNORDERED, /* As in 3/1/2026. `month` holds the first number, and `day` the second. */
    DATE_TODAY,
    DATE_YESTERDAY,
} date_kind_t;

typedef struct {
    date_kind_t kind;
    int year; /* 0 if it was left out. */
    int month;
    int day;
} date_t;

typedef struct {
    char text[STAMP_TEXT_SIZE]; /* As it was written. Empty if there is no stamp. */
    date_t date;
    int64_t clock_ms; /* Since midnight. */
    bool has_seconds;
    bool has_meridiem; /* AM or PM. */
    bool has_zone;
    int zone_minutes; /* East of Greenwich. */
} stamp_t;

/* These take what `*at` begins with, and move past it. */
bool date_scan(const char **at, date_t *date);
bool stamp_scan(const char **at, stamp_t *stamp);

/* The same where nothing but a time can stand, so that "9.02" and "9 pm" are times too. */
bool stamp_scan_loosely(const char **at, stamp_t *stamp);

/* Returns where the line's first stamp begins, or NULL. `*end` is set to what follows it. */
const char *stamp_find(const char *line, stamp_t *stamp, const char **end);

/* Reads a whole cell of a time column. That may be a spreadsheet's number of days, as 46082.376. */
bool stamp_from_cell(const char *cell, stamp_t *stamp);
