/* Gyul! Hap!'s own settings: its optional rules, and boards that the host supplies. */
#pragma once

#include "common/match/match.h"

MUST_CHECK status_t gyul_admit_settings(const entry_t *entry, Hap__V1__DecidedSettings *decided,
                                        arena_t *arena, problem_t *problem);
MUST_CHECK status_t gyul_check_settings(const entry_t *entry, arena_t *arena, void **checked,
                                        problem_t *problem);
void gyul_settings_view(const match_t *match, Hap__V1__Settings *settings, arena_t *arena);
