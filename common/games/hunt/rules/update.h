/* The update (U). The game must be in the phase `round`. `orders` are those standing at the
 * deadline, legal or not; a zeroed one is no order.
 *
 * A player's lines explain every point: their `points` add up to the change in the score. Public
 * lines follow from what K makes public alone. Those of the end have step 0 and are public. */
#pragma once

#include "common/games/hunt/rules/logger.h"
#include "common/games/hunt/rules/plan.h"
#include "common/games/hunt/rules/scoring.h"

/* An update in progress. It runs in two halves, between which the haps are chosen. It points into
 * itself, so it must not be moved or copied. */
typedef struct {
    hunt_t next;        /* The game as the steps so far leave it. */
    hunt_hands_t hands; /* The hands after step 6. */

    /* The rest is the engine's own. */
    logger_t logger;
    plan_t plans[HUNT_PLAYERS_MAX];     /* These see the game as it was at the deadline. */
    tenths_t pending[HUNT_PLAYERS_MAX]; /* The points of the current step (U1). */
    unsigned haps_made[HUNT_PLAYERS_MAX];
    random_t random; /* The stream of the move, power or space that is acting. */
} hunt_update_t;

/* Runs steps 1 to 6. The game, the orders and the log are borrowed until the update is finished. */
void hunt_update_begin(hunt_update_t *update, const hunt_t *game,
                       const hunt_order_t orders[HUNT_PLAYERS_MAX], rules_log_t *log);

/* Runs the other steps, with haps that fit the hands. `next` is then the game with its next round
 * open, or after the last round, ended with its awards. */
void hunt_update_finish(hunt_update_t *update, const hunt_haps_t *haps);

/* The whole update in place. It scores `wanted` if that is a largest set for every hand, and
 * otherwise, or for NULL, chooses the haps itself. Only a hand too large to score makes it fail. */
MUST_CHECK status_t hunt_update(hunt_t *game, const hunt_order_t orders[HUNT_PLAYERS_MAX],
                                const hunt_haps_t *wanted, rules_log_t *log, problem_t *problem);
