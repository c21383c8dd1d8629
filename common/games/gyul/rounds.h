/* The order of breaks, rounds, windows and tiebreakers (Y3, Y7 to Y10).  These are hooks of game.h.
 */
#pragma once

#include "common/match/match.h"

void gyul_start(match_t *match, effects_t *effects);
MUST_CHECK check_fn gyul_check_close;
apply_fn gyul_close;
MUST_CHECK status_t gyul_may_act(const match_t *match, unsigned seat, problem_t *problem);
readiness_t gyul_readiness(const match_t *match, unsigned seat);
void gyul_interrupted(match_t *match, int64_t lost_ms, effects_t *effects);
void gyul_won_by_forfeit(match_t *match, unsigned winner);
