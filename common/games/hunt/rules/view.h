/* What people are shown (K). Results point only into the arena and at constants. */
#pragma once

#include "common/base/phrase.h"
#include "common/games/hunt/rules/order.h"

/* A player as their owner sees them: hunt_holdings(), and for the phase at hand `order`,
 * `legal_moves`, `choices`, `completing_cards`, `next_cardinals`, `control`, `warnings`,
 * `picks_owed` and `legal_picks`. `order` is the stored one, or NULL. The caller adds `picks` and
 * `start`, and in placement any `chosen_card` that it holds. */
Hap__V1__Player *hunt_view(const hunt_t *game, unsigned seat, const hunt_order_t *order,
                           arena_t *arena);

/* Just the view's `warnings`, among them that a trade has spoiled `order` (may be NULL). */
phrases_t hunt_warnings(const hunt_t *game, unsigned seat, const hunt_order_t *order,
                        arena_t *arena);

/* The cards on the board and the special spaces; none until the draft has ended (B1). The pool is
 * `power_names(hunt_pool(game), ...)`. */
Hap__V1__BoardCard **hunt_board_cards(const hunt_t *game, arena_t *arena, size_t *count);
Hap__V1__Space **hunt_board_spaces(const hunt_t *game, arena_t *arena, size_t *count);
