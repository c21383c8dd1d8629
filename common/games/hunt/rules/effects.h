/* An update in progress, and what its steps and the powers do to it. */
#pragma once

#include "common/games/hunt/rules/update.h"

/* The rows of U's table. */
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

/* The card comes from `power`, or if that is NULL, from the special space that the seat lands on.
 */
void update_give_card(hunt_update_t *update, unsigned seat, card_t card, const char *power);
void update_give_move(hunt_update_t *update, unsigned seat, unsigned value, const char *power);

/* This round's stream for a seat and a purpose. */
void update_random(const hunt_update_t *update, unsigned seat, uint32_t purpose, random_t *random);
