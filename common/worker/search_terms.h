/* The terms under which the search index files a match, and by which a search asks for it. */
#pragma once

#include "common/match/match.h"
#include "common/store/search_index.h"

/* A member that is zeroed sets no condition. */
typedef struct {
    const char *state;
    const game_t *game;
    const char *user_id; /* With its prefix. */
    Hap__V1__Label *const *labels;
    size_t label_count;
    bool is_reported;
} search_conditions_t;

search_terms_t search_terms_wanted(const search_conditions_t *conditions, arena_t *arena);

/* Whether the match has them all. */
bool search_terms_fit(search_terms_t wanted, const match_t *match, arena_t *arena);

/* The match's entry, but for what its writer knows of the read: the members from `version` on. */
search_entry_t search_entry_of(const match_t *match, arena_t *arena);
