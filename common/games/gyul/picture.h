/* The picture of a Gyul! Hap! board: the one being played, or else the last. */
#pragma once

#include "common/match/match.h"

MUST_CHECK status_t gyul_picture(const match_t *match, arena_t *arena, buffer_t *out,
                                 problem_t *problem);
