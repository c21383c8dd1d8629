/* Bots in Gyul! Hap!. */
#pragma once

#include "common/bots/bot.h"
#include "common/rules/random.h"

bot_action_t gyul_bot_act(arena_t *arena, const bot_situation_t *situation, random_t *random);
