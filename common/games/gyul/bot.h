/* Bots in Gyul! Hap!. */
#pragma once

#include "common/games/bot.h"
#include "common/games/random.h"

bot_action_t gyul_bot_act(arena_t *arena, const bot_situation_t *situation, random_t *random);
