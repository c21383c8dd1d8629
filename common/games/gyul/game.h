/* Gyul! Hap!. game.c has its descriptor, and rules/ the rules without a match around them. */
#pragma once

#include "common/match/game.h"

extern const game_t gyul_game;
