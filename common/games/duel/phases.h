/* Starting the duel, closing its boards, and ending it. These are hooks of game.h. */
#pragma once

#include "common/match/match.h"

void duel_start(match_t *match, effects_t *effects);
MUST_CHECK status_t duel_check_close(const match_t *match, command_t *command, problem_t *problem);
void duel_close(match_t *match, const command_t *command, effects_t *effects);
void duel_won_by_forfeit(match_t *match, unsigned winner);
