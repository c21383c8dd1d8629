/* Hap Hunt's own settings: the house rules, the layout of the board, and tomes. */
#pragma once

#include "common/match/match.h"

extern const game_setting_t hunt_own_settings[];

MUST_CHECK status_t hunt_admit_settings(const entry_t *entry, Hap__V1__DecidedSettings *decided,
                                        arena_t *arena, problem_t *problem);
MUST_CHECK status_t hunt_check_settings(const entry_t *entry, arena_t *arena, void **checked,
                                        problem_t *problem);
void hunt_settings_view(const match_t *match, Hap__V1__Settings *settings, arena_t *arena);
