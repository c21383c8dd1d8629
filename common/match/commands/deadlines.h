/* The host's say over deadlines: the commands SetDeadline and SetClockRules, and the same choices
 * when a match is made. */
#pragma once

#include "common/match/clock_rules.h"
#include "common/match/game.h"

/* Checks that the choices are in range and suit the game and the pace, and tidies their schedule.
 */
MUST_CHECK status_t deadlines_admit_choices(clock_choices_t *choices, const game_t *game,
                                            bool correspondence, const match_call_t *call,
                                            problem_t *problem);

/* Checks that a match can hold the choices as they are stored. */
MUST_CHECK status_t deadlines_check_choices(const clock_choices_t *choices, problem_t *problem);
