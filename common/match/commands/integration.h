/* The parts of CreateMatch that tie a match to a platform: its webhook and its metadata. */
#pragma once

#include "common/match/match.h"

/* Admits both, for a match's first entry. Only an API key may set either. */
MUST_CHECK status_t integration_admit(const entry_t *entry, arena_t *arena, problem_t *problem);
