/* Numbers and times as the JSON mapping writes them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SCALAR_SIZE_MAX = 40 };

/* Each writes at most SCALAR_SIZE_MAX bytes, and returns their end. */
char *scalar_put_unsigned(char *out, uint64_t number);
char *scalar_put_signed(char *out, int64_t number);

/* The shortest text that reads back as the same number. */
char *scalar_put_double(char *out, double number);

/* A valid time, as RFC 3339 in UTC, with 0, 3, 6 or 9 decimals and no quotes. */
char *scalar_put_time(char *out, int64_t seconds, int64_t nanos);

/* Whether a Timestamp lies within the years 1 to 9999. */
bool scalar_time_is_valid(int64_t seconds, int64_t nanos);

bool scalar_parse_time(const char *text, int64_t *seconds, int32_t *nanos);
