/* What each viewer sees of a Gyul! Hap! (Y9, Y14). The first four are hooks of game.h. */
#pragma once

#include "common/match/match.h"

void gyul_public_view(const match_t *match, Hap__V1__View *view, arena_t *arena);
void gyul_private_view(const match_t *match, unsigned seat, Hap__V1__View *view, arena_t *arena);
void gyul_host_view(const match_t *match, Hap__V1__View *view, arena_t *arena);
Hap__V1__Standing **gyul_standings(const match_t *match, arena_t *arena, size_t *count);

/* The match's `reported_round`, with one seat's own board and answers unless that is NOBODY. NULL
 * before the first. */
Hap__V1__GyulResult *gyul_last_round(const match_t *match, unsigned seat, arena_t *arena);
