/* Results that everybody may see. They point into the match. */
#pragma once

#include "common/match/state.h"

/* Best first: Hap Hunt's once it is finished, Gyul! Hap!'s once a round is over. */
Hap__V1__Standing **standings_of(const match_t *match, arena_t *arena, size_t *count);

/* Gyul! Hap!'s last round, with one seat's own answers unless that is NOBODY. NULL before the
 * first is over. */
Hap__V1__GyulResult *standings_last_round(const match_t *match, unsigned seat, arena_t *arena);

/* Appends one line for each, such as "1. ann: 7.5, 1 ToL". */
void standings_text(Hap__V1__Standing *const *standings, size_t count, buffer_t *out);
