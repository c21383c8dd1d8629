/* Hap Hunt's part in reopening a phase (G7). See `save_phase` in common/match/game.h. */
#pragma once

#include "common/match/match.h"

void *hunt_save_phase(const match_t *match, size_t *size);
void hunt_restore_phase(match_t *match, const void *from, effects_t *effects);
