/* What the steps of an update and the powers share: paying points, giving cards and drawing. */
#pragma once

#include "common/games/hunt/rules/update.h"

/* The steps of an update, numbered as in the rules (U). */
enum {
    STEP_AWARDS = 1,
    STEP_SETTLE,
    STEP_CARD_POWERS,
    STEP_TELEPORTS,
    STEP_MOVES,
    STEP_ARRIVALS,
    STEP_HAPS = 8,
    STEP_DISCARDS,
    STEP_REFILL,
    STEP_SPACES,
    STEP_LATE_POWERS,
};

/* Adds to this step's points, and tells the player why. It does nothing for 0 points. */
void update_pay(hunt_update_t *update, unsigned seat, const char *kind, points_t points);

/* Adds the step's points to the scores, which stop at 0, and goes on to `step`. */
void update_advance(hunt_update_t *update, unsigned step);

/* The card comes from `power`, or if that is NULL, from the space that the seat lands on. */
void update_give_card(hunt_update_t *update, unsigned seat, card_t card, const char *power);
void update_give_move(hunt_update_t *update, unsigned seat, unsigned value, const char *power);

/* Opens this round's stream for a seat and a purpose as `update->random`, and returns it. */
random_t *update_random(hunt_update_t *update, unsigned seat, uint32_t purpose);
