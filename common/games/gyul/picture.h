/* The picture of a Gyul! Hap! board: the one being played, or else the last. */
#pragma once

#include "common/games/gyul/rules/board.h"
#include "common/match/match.h"

/* Appends the SVG of any board. */
void gyul_picture_board(const gyul_board_t *board, const char *title, const char *subtitle,
                        arena_t *arena, buffer_t *out);

MUST_CHECK status_t gyul_picture(const match_t *match, arena_t *arena, buffer_t *out,
                                 problem_t *problem);
