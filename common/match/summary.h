/* What listings, ratings and webhooks read from a match that exists. */
#pragma once

#include "common/match/match.h"

/* What is derived from a match may be written for this long after it was read. A process that was
 * frozen for longer could otherwise bring back a match that has since expired. */
enum { DERIVED_FRESH_MS = 20000 };

/* Whether it is rated so far: as it was made, with no bot or substitute ever, and with two or more
 * seats, of which those taken are all users'. */
bool summary_is_rated(const match_t *match);

/* Whether it has finished, and counts towards ratings. */
bool summary_has_result(const match_t *match);

/* The final standings, best first; none until it has finished. */
Hap__V1__Standing **summary_standings(const match_t *match, arena_t *arena, size_t *count);

/* A seat's line of those; NULL if there is none. */
const Hap__V1__Standing *summary_standing_of(const match_t *match, unsigned seat, arena_t *arena);
