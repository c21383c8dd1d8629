/* Ending a freeze, which ReplacePlayer does. */
#pragma once

#include "common/match/match.h"

/* Puts the seat back in play, if it is frozen. Unless the replacement has lifted its forfeit, the
 * seat stays last. */
void freezing_undo(match_t *match, unsigned seat, effects_t *effects);
