/* A match's first entry. Every setting is checked here, so that none can fail later. */
#pragma once

#include "common/match/state.h"

MUST_CHECK status_t apply_created(step_t *step);

/* The SHA-256 of a seed, in hex. */
char *create_seed_hash(const char *seed, arena_t *arena);
