/* An update in progress, and what its steps and the powers do to it. */
#pragma once

#include "common/games/hunt/rules/plan.h"
#include "common/games/hunt/rules/teller.h"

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

typedef struct {
    hunt_t *game; /* What the update changes. The plans see the game as at the deadline. */
    teller_t teller;
    plan_t plans[HUNT_PLAYERS_MAX];
    tenths_t pending[HUNT_PLAYERS_MAX]; /* This step's points (U1). */
    unsigned haps_made[HUNT_PLAYERS_MAX];
} turn_t;

/* Adds to this step's points, and tells the player: "ann gains 0.4 " and the reason. */
void turn_pay(turn_t *turn, unsigned seat, tenths_t tenths, const char *kind, const char *reason);

/* Adds the step's points to the scores, which stop at 0, and goes on to `step`. */
void turn_advance(turn_t *turn, unsigned step);

/* `source` is such as "space 4" or "card-4". */
void turn_give_card(turn_t *turn, unsigned seat, card_t card, const char *source);
void turn_give_move(turn_t *turn, unsigned seat, unsigned value, const char *source);

/* This round's stream for a seat and a purpose. */
void turn_random(const turn_t *turn, unsigned seat, uint32_t purpose, random_t *random);
