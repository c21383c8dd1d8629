/* Small steps through a line of mail. Each moves `*at` only if it finds what it looks for. */
#pragma once

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

#include "common/base/arena.h"

static inline bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

/* Every character outside ASCII is taken for a letter. */
static inline bool is_letter(char byte) {
    return isalpha((unsigned char)byte) || (unsigned char)byte >= 0x80;
}

/* Skips any of these characters. */
static inline void scan_any(const char **at, const char *characters) {
    *at += strspn(*at, characters);
}

/* Takes the text, in any letter case. */
bool scan_text(const char **at, const char *text);

/* Takes one of `words`, which are separated by "|", unless a letter follows it. */
bool scan_word(const char **at, const char *words);

/* Takes a run of digits, if it has from `least` to `most` of them. */
bool scan_number(const char **at, size_t least, size_t most, int *number);

/* A copy of `size` bytes of the text, without any of these characters at either end. */
char *trimmed(arena_t *arena, const char *text, size_t size, const char *characters);

/* Whether the text is blank, or only such marks as people draw lines with. */
bool has_no_words(const char *text);

/* Gives `text` with `more` after it, and `joint` between the two if both are there. `*room` is the
 * size of the memory that an earlier call gave for `text`, or 0. So a text that is built of many
 * pieces stays cheap. */
char *text_extended(arena_t *arena, const char *text, size_t *room, const char *joint,
                    const char *more);
