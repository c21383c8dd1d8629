/* The list of games. Code that serves every game finds them here, and names none. */
#pragma once

#include "common/match/game.h"

/* It ends with NULL. */
extern const game_t *const all_games[];
