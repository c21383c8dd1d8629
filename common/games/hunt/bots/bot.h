/* Bots in Hap Hunt. */
#pragma once

#include "common/games/bot.h"

/* The next command, or NULL. */
Hap__V1__Entry *hunt_bot_act(arena_t *arena, const bot_situation_t *situation, random_t *random);
