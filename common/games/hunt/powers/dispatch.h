/* The one caller of the powers' hooks: it fixes their order, and skips those that are off. */
#pragma once

#include "common/games/hunt/rules/advice.h"
#include "common/games/hunt/rules/effects.h"

/* Fills in the plan's traits. */
void powers_set_traits(plan_t *plan);

/* Judges the extras that belong to powers, in the order in which they act. */
void powers_judge(plan_t *plan, void_extra_fn *on_void, void *context);

void powers_offer(const plan_t *plan, advice_t *advice);
void powers_warn(const plan_t *plan, advice_t *advice);

/* Adds a sentence for each thing that the plan's powers leave to chance. */
void powers_tell_chances(const plan_t *plan, advice_t *advice);

/* Runs every player's powers for the turn's step. */
void powers_act(hunt_update_t *update);

/* Hears of each gain or loss of step 12. */
typedef void points_fn(void *context, const plan_t *plan, tenths_t tenths, const char *reason);
void powers_count_points(const plan_t *plan, points_fn *on_points, void *context);

/* To be called whenever a player's move cards or enabled powers have changed. */
void powers_moves_changed(hunt_t *game, unsigned seat, power_set_t enabled, const logger_t *logger);

/* Those of `traded` that changing hands now spoils. */
power_set_t powers_spoiled_by_trade(const hunt_t *game, power_set_t traded);

/* Whether the holder of one of these names the game's `chosen_card`. */
bool powers_name_card(power_set_t powers);

/* Sets the game's `chosen_card`; to a random one if `card` is CARD_NONE. */
void powers_choose_card(hunt_t *game, unsigned seat, card_t card, const logger_t *logger);

/* 0 for no limit. */
unsigned power_uses_max(power_t power);

/* What one power of a player's pays at the end. */
tenths_t power_end_points(const hunt_t *game, unsigned seat, power_t power);

/* The further Tokens of Life of a winner. */
unsigned powers_extra_tol(const hunt_t *game, unsigned seat);
