/* What all notation shares: input ignores letter case and outer spaces; scores are exact tenths. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/base/status.h"

typedef int32_t tenths_t;

/* Stored matches hold names of up to NAME_BYTES_MAX, so that may rise but never fall. */
enum { POINT_TENTHS = 10, NAME_CHARACTERS_MAX = 32, NAME_BYTES_MAX = 64, WORD_SIZE = 32 };

/* Short text returned by value, for use within one expression. */
typedef struct {
    char text[WORD_SIZE];
} word_t;

/* `text` in lower case without outer spaces. Text too long to be notation gives "?". */
word_t notation_word(const char *text);

/* Whether `text` is NULL, empty or all spaces. */
bool notation_is_blank(const char *text);

/* Such as "3", "0.5" or "-2". */
word_t tenths_text(tenths_t tenths);

/* Copies a player's name without its outer spaces. It must be printable UTF-8 within both limits.
 */
MUST_CHECK status_t player_name_parse(const char *text, char name[NAME_BYTES_MAX + 1],
                                      problem_t *problem);

/* The same for a name that has been admitted already, which need only fit and not be blank. */
MUST_CHECK status_t player_name_copy(const char *text, char name[NAME_BYTES_MAX + 1],
                                     problem_t *problem);

/* Whether `text` is `name`, outer spaces and ASCII letter case aside. */
bool player_name_matches(const char *name, const char *text);
