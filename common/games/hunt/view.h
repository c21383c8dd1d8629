/* What each viewer sees of a Hap Hunt (K). These are hooks of game.h. */
#pragma once

#include "common/match/match.h"

void hunt_public_view(const match_t *match, Hap__V1__View *view, arena_t *arena);
void hunt_private_view(const match_t *match, unsigned seat, Hap__V1__View *view, arena_t *arena);
void hunt_host_view(const match_t *match, Hap__V1__View *view, arena_t *arena);
Hap__V1__Standing **hunt_standings(const match_t *match, arena_t *arena, size_t *count);
