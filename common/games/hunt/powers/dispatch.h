/* Only the dispatcher calls the powers' hooks. It fixes their order, and skips disabled powers. */
#pragma once

#include "common/games/hunt/rules/choices.h"
#include "common/games/hunt/rules/effects.h"

/* Fills in the plan's `traits` and `hap`. */
void powers_set_traits(plan_t *plan);

/* Judges the extras that belong to powers, in the order in which they act. */
void powers_judge(plan_t *plan, faults_t *faults);

void powers_list_choices(const plan_t *plan, choices_t *choices);
void powers_warn(const plan_t *plan, phrases_t *warnings);

/* Adds a sentence for each thing that the plan's powers leave to chance. */
void powers_note_chances(const plan_t *plan, phrases_t *notes);

/* Runs every player's powers for the update's current step. */
void powers_act(hunt_update_t *update);

/* Calls `on_points` with what each power gains or costs at step 12, which may be 0. */
typedef void points_fn(void *context, const plan_t *plan, points_t points);
void powers_count_points(const plan_t *plan, points_fn *on_points, void *context);

/* To be called whenever a player's move cards or enabled powers have changed. */
void powers_moves_changed(hunt_t *game, unsigned seat, power_set_t enabled, const logger_t *logger);

/* The powers among `traded` that are spoiled by changing hands now. */
power_set_t powers_spoiled_by_trade(const hunt_t *game, power_set_t traded);

/* The id of the one among these whose holder names the game's `chosen_card`, or NULL. */
const char *power_naming_card(power_set_t powers);

/* The id of the power to which a part of an order belongs, or NULL. */
const char *power_with_extra(order_part_t part);

/* Sets the game's `chosen_card`; to a random one if `card` is CARD_NONE. */
void powers_choose_card(hunt_t *game, unsigned seat, card_t card, const logger_t *logger);

/* What one power of a player's pays at the end. */
tenths_t power_end_points(const hunt_t *game, unsigned seat, power_t power);

/* The further Tokens of Life of a winner. */
unsigned powers_extra_tol(const hunt_t *game, unsigned seat);
