/* The duel's own settings: the number of boards, and boards that the host supplies. */
#pragma once

#include "common/match/match.h"

MUST_CHECK status_t duel_admit_settings(const entry_t *entry, Hap__V1__DecidedSettings *decided,
                                        arena_t *arena, problem_t *problem);
MUST_CHECK status_t duel_check_settings(const entry_t *entry, arena_t *arena, void **checked,
                                        problem_t *problem);
void duel_settings_view(const match_t *match, Hap__V1__Settings *settings, arena_t *arena);
