/* Lists of words, and the text of lists, numbers and durations. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "common/base/arena.h"

enum { WORDS_ANY = 200 };

typedef struct {
    char **at;
    size_t count;
} words_t;

/* Appends to a list that began zeroed. The word is not copied. */
void words_push(arena_t *arena, words_t *words, const char *word);

/* Reads one word, in which double quotes may hold spaces, and moves `*text` to the next. */
char *word_read(arena_t *arena, const char **text);

/* Reads a line's words. Word `text_from`, counted from 1, takes all the rest; 0 is for none. */
words_t words_read(arena_t *arena, const char *line, size_t text_from);

/* Splits each word at any of the separators, and drops the empty parts. */
words_t words_split(arena_t *arena, words_t words, const char *separators);

/* Returns the words from `first` on, with spaces between them. */
char *words_joined(arena_t *arena, words_t words, size_t first);

/* Reads a whole number of at most 9 digits. */
bool word_number(const char *word, uint32_t *number);

bool has_text(char *const *texts, size_t count, const char *text);

/* Both return the items with `separator` between them, or "none". */
char *list_text(arena_t *arena, char *const *texts, size_t count, const char *separator);
char *numbers_text(arena_t *arena, const uint32_t *numbers, size_t count, const char *separator);

/* Returns a text such as "1 round" or "20 rounds". */
char *count_text(arena_t *arena, size_t count, const char *noun);

/* Returns a text such as "45 s", "4 min 05 s" or "2 d 3 h". */
char *time_left_text(arena_t *arena, int64_t duration_ms);
