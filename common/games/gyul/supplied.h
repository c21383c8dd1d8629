/* Boards that a host supplies, in the race and in the duel. */
#pragma once

#include "common/games/gyul/rules/board.h"
#include "common/match/game.h"

/* `gyulRules` and `gyulBoards`. */
extern const game_setting_t gyul_own_settings[];

/* Reads the boards of a match's first entry into an array in the arena. */
MUST_CHECK status_t supplied_read(const entry_t *entry, arena_t *arena, gyul_board_t **boards,
                                  problem_t *problem);

/* Checks them, and that there are at most `boards_max`. It may leave the match unrated. */
MUST_CHECK status_t supplied_admit(const entry_t *entry, unsigned boards_max,
                                   Hap__V1__DecidedSettings *decided, arena_t *arena,
                                   problem_t *problem);
