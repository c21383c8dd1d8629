/* How bots trade. Unless their hand is jammed, they part with Hap Cards only, and never with more
 * than they get. */
#pragma once

#include "common/games/bot.h"
#include "common/games/hunt/bots/lookahead.h"

/* Accepts or declines the first offer to the seat; NULL if there is none. Without a lookahead it
 * declines. */
Hap__V1__Entry *trades_answer(arena_t *arena, const bot_situation_t *situation,
                              const lookahead_t *lookahead, random_t *random);

/* Gives away the move cards of a jammed hand, or asks for a card that a rival has just collected
 * and that would make a hap; or NULL. */
Hap__V1__Entry *trades_offer(arena_t *arena, const Hap__V1__View *view,
                             const lookahead_t *lookahead);
