/* The admission of names. A replay compares names byte by byte, so whatever takes Unicode's tables
 * happens here, and the entry keeps the outcome. */
#pragma once

#include "common/base/names.h"
#include "common/match/match.h"

/* The names that a new one must not pass for. */
typedef struct {
    size_t count;
    const char *names[MATCH_SEATS_MAX];
    name_look_t looks[MATCH_SEATS_MAX];
} taken_names_t;

/* Those of every seat but `own`, which may be NOBODY. */
void naming_list_seats(const match_t *match, unsigned own, taken_names_t *taken);

/* Checks a name that was asked for, adds it to those taken, and replaces it by its normal form. */
MUST_CHECK status_t naming_admit(taken_names_t *taken, char **name, bool is_bot, arena_t *arena,
                                 problem_t *problem);

/* A user's own name, shortened or numbered until it is free. It is added to those taken. */
char *naming_fit(taken_names_t *taken, const char *wanted, arena_t *arena);

/* Where a request names players loosely, as "jose" for José, it is replaced by a copy that names
 * them exactly. A name that finds nobody is left for the command's check to refuse. */
MUST_CHECK status_t naming_resolve(const match_t *match, const ProtobufCMessage **request,
                                   arena_t *arena, problem_t *problem);

/* Whether the caller must play under the name in their token, whatever the request says. */
bool naming_is_fixed(const match_call_t *call);
