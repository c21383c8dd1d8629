/* The admission of CreateMatch: its limits, and the defaults that it fills in. */
#pragma once

#include "common/match/match.h"

/* Checks every setting, draws the seed, and notes in the entry what was decided. */
MUST_CHECK status_t settings_admit(const game_t *const *games, const game_t *game,
                                   command_t *command, problem_t *problem);
