/* Making and freeing a match, with all of its parts, and counting the memory that it holds. */
#pragma once

#include "common/match/match.h"

/* A match with an empty log. `id` must be valid, and `games` ends with NULL. */
match_t *match_new(const char *id, const game_t *const *games);
void match_destroy(match_t **match);

/* The heap bytes that it holds. */
size_t match_size(const match_t *match);
