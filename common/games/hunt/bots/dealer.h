/* How bots trade. Unless their hand is jammed, they part with Hap Cards only, and never with more
 * than they get. */
#pragma once

#include "common/games/bot.h"
#include "common/games/hunt/bots/outlook.h"

/* Accepts or declines the first offer to the seat; NULL if there is none. Without an outlook it
 * declines. */
Hap__V1__Entry *dealer_answer(arena_t *arena, const bot_situation_t *situation,
                              const outlook_t *outlook, random_t *random);

/* Gives away the move cards of a jammed hand, or asks for a card that a rival has just collected
 * and that would make a hap; or NULL. */
Hap__V1__Entry *dealer_offer(arena_t *arena, const Hap__V1__View *view, const outlook_t *outlook);
