/* The Gyul! Hap! duel. game.c has its descriptor, and rules/ the rules without a match around them.
 * It borrows Gyul! Hap!'s boards, typed answers and picture, and lends nothing back. */
#pragma once

#include "common/match/game.h"

extern const game_t duel_game;
