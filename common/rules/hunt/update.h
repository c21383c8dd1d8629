/* The update (U). The game must be in the phase `round`. `orders` are those standing at the
 * deadline, legal or not; a zeroed one is no order. */
#pragma once

#include "common/rules/hunt/order.h"
#include "common/rules/hunt/scoring.h"
#include "common/rules/log.h"

/* The hands as they will stand after step 6, for hunt_score_hands(). */
void hunt_hands_to_score(const hunt_t *game, const hunt_order_t orders[HUNT_PLAYERS_MAX],
                         hunt_hands_t *hands);

/* Runs the update and opens the next round, or after the last one ends the game with its awards.
 * `scores` is hunt_score_hands()'s result, or NULL to compute it here with the same outcome. Only
 * scores that do not fit make it fail.
 *
 * A player's lines explain every point: their `points` add up to the change in the score. Public
 * lines follow from what K makes public alone. Those of the end have step 0 and are public. */
MUST_CHECK status_t hunt_update(hunt_t *game, const hunt_order_t orders[HUNT_PLAYERS_MAX],
                                const hunt_scores_t *scores, rules_log_t *log, problem_t *problem);
