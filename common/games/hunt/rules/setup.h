/* Starting a game, and the pregame. */
#pragma once

#include "common/games/hunt/rules/game.h"

/* Everything but the seed and the players may be left zero. */
typedef struct {
    seed_t seed;
    uint32_t rules_version; /* 0 for the newest. */
    size_t player_count;
    const char *names[HUNT_PLAYERS_MAX];
    bool tomes[HUNT_PLAYERS_MAX];
    size_t n_spaces; /* All nine, or none for the default (B1). */
    Hap__V1__Space *const *spaces;
    size_t n_cards; /* Any of the 27; the others are shuffled onto the free squares. */
    Hap__V1__BoardCard *const *cards;
    const Hap__V1__HouseRules *house_rules;
} hunt_setup_t;

/* Checks the layout and the house rules alone, for a match whose seats are not yet filled. */
MUST_CHECK status_t hunt_setup_check(const hunt_setup_t *setup, problem_t *problem);

/* Checks everything and opens the pregame. */
MUST_CHECK status_t hunt_start(hunt_t *game, const hunt_setup_t *setup, problem_t *problem);

/* Gives a seat another name, for a substitute. */
MUST_CHECK status_t hunt_rename(hunt_t *game, unsigned seat, const char *name, problem_t *problem);

/* With `openTomes`, in the pregame. */
MUST_CHECK status_t hunt_take_tome(hunt_t *game, unsigned seat, problem_t *problem);

/* Ends the pregame and opens draft round 1. */
void hunt_close_pregame(hunt_t *game);
