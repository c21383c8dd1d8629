/* A host's change to what one player has (G7). */
#pragma once

#include "common/games/hunt/rules/trade.h"

typedef struct {
    uint8_t seat;
    square_t at; /* SQUARE_NONE leaves the player where they are. */
    tenths_t tenths;
    hunt_items_t add;
    hunt_items_t remove;
} hunt_adjustment_t;

/* Checks all that can be checked by what everybody knows (K), so anybody may see the problem. */
MUST_CHECK status_t hunt_adjustment_check(const hunt_t *game, const hunt_adjustment_t *adjustment,
                                          problem_t *problem);

/* Whether the player holds all that is to be removed, which is the player's secret. */
bool hunt_adjustment_fits(const hunt_t *game, const hunt_adjustment_t *adjustment);

/* Makes an adjustment that has passed both. Its public lines say only what the public view shows,
 * and the `points` of its secret ones add up to the change in the score. */
void hunt_adjustment_apply(hunt_t *game, const hunt_adjustment_t *adjustment, rules_log_t *log);
