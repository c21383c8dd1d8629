/* From the words that people use for a game's things to the notation that its rules read. */
#pragma once

#include "clients/cli/base/text.h"
#include "common/games/cards.h"

/* Returns the notation for what the text names, or NULL if it names nothing of the kind. Text that
 * the rules read already comes back as it is. */
typedef const char *spell_fn(arena_t *arena, const char *text);

/* The kind of thing that every text field of this name holds. A table of them ends with {0}. */
typedef struct {
    const char *field; /* In camelCase. */
    spell_fn *spell;
} spelling_t;

/* Returns the notation, or else the text, so that the rules refuse it in their own words. */
char *spell_or_keep(arena_t *arena, spell_fn *spell, const char *text);

/* Turns words that name several things, such as `bonus 3, lucky card`, into one word for each.
 * The longest name wins, none runs across a comma, and words that name nothing are kept. */
words_t spell_words(arena_t *arena, spell_fn *spell, words_t words);

/* The text in lower case, without spaces and punctuation: "Gyul! Hap!" gives "gyulhap". */
char *spelling_letters(arena_t *arena, const char *text);

/* Reads a shape, a colour and a background in any order, as in "red star on black". Returns
 * CARD_NONE unless there is exactly one of each. */
card_t spelling_face(arena_t *arena, const char *text, const char *const shapes[3]);
