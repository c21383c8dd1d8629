/* Players' names as Unicode sees them: which may be taken, which look alike, and which one a person
 * means. ICU's tables change between its releases, so a replay must never call these. It compares
 * names with player_name_matches(), and admission stores each name exactly as its seat has it. */
#pragma once

#include "common/base/notation.h"

typedef char name_t[NAME_BYTES_MAX + 1];

/* Reads a name that somebody chose. It is composed (NFC), with one plain space between its words.
 * A name is refused if it is too long, or holds anything that is invisible or reorders text. */
MUST_CHECK status_t name_parse(const char *text, name_t name, problem_t *problem);

/* Makes a name that name_parse() accepts out of any text, for somebody who cannot choose another.
 * It drops what is not allowed and shortens the rest. Unless `number` is 0, it goes at the end. */
void name_fit(const char *text, unsigned number, name_t name);

/* What a name looks like, as hashes of its shapes. */
typedef struct {
    uint64_t written;
    uint64_t lower;   /* In lower case. */
    uint64_t letters; /* In lower case, and without accents, spaces, punctuation or symbols. */
} name_look_t;

name_look_t name_look(const char *name);

/* Whether a reader could take one for the other, as with "Alex", "ALEX" and "AIex". */
static inline bool name_looks_match(name_look_t one, name_look_t other) {
    return one.written == other.written || one.lower == other.lower;
}

static inline bool names_look_alike(const char *one, const char *other) {
    return name_looks_match(name_look(one), name_look(other));
}

/* Finds the name that a person typed, among at most 64; empty ones are skipped. An exact match wins
 * over one in another case, that over one with other accents, and that over one with other
 * punctuation. The refusal is about `field`, and lists the names that could be meant. */
MUST_CHECK status_t name_find(char *const *names, size_t count, const char *field, const char *text,
                              unsigned *index, problem_t *problem);
