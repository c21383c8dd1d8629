/* Hap Hunt's pictures: the board, and cards that a player has shown. */
#pragma once

#include "common/match/match.h"

MUST_CHECK status_t hunt_picture(const match_t *match, arena_t *arena, buffer_t *out,
                                 problem_t *problem);
bool hunt_event_picture(const match_t *match, const Hap__V1__Event *shown, arena_t *arena,
                        buffer_t *out);
