/* What viewers see of a duel, in which everything is public (X1). The first three are hooks of
 * game.h. */
#pragma once

#include "common/match/match.h"

void duel_public_view(const match_t *match, Hap__V1__View *view, arena_t *arena);
void duel_private_view(const match_t *match, unsigned seat, Hap__V1__View *view, arena_t *arena);
Hap__V1__Standing **duel_standings(const match_t *match, arena_t *arena, size_t *count);

/* The last board that is over; NULL before the first. */
Hap__V1__GyulResult *duel_last_round(const match_t *match, arena_t *arena);
