/* Choosing a round's order: a move, then extras from the view's choices. */
#pragma once

#include "common/games/hunt/bots/lookahead.h"

/* The best order that the lookahead finds. The same view always gives the same one. */
hunt_order_t orders_best(arena_t *arena, const Hap__V1__View *view, const lookahead_t *lookahead);

/* Any legal move, now and then with extras. */
hunt_order_t orders_any(arena_t *arena, const Hap__V1__View *view, const lookahead_t *lookahead,
                        random_t *random);
