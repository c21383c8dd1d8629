/* Bots in the duel. */
#pragma once

#include "common/games/bot.h"

bot_move_t duel_bot_act(arena_t *arena, const bot_situation_t *situation, random_t *random);
