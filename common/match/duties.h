/* What a seat should do before the deadline. */
#pragma once

#include "common/match/state.h"

/* Appends to the view's `owed`, from its `you` and `offers`, which must be that seat's. Saying
 * ready comes last. */
void duties_add(const match_t *match, unsigned seat, Hap__V1__View *view, arena_t *arena);
