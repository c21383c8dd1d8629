/* The match as each viewer may see it (K, Y9). */
#pragma once

#include "common/match/state.h"

/* The whole view of a seat, whoever sits there. */
Hap__V1__View *view_of_seat(const match_t *match, unsigned seat, arena_t *arena);
