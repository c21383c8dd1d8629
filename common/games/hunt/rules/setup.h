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

/* The checks of admission, for the version, the layout and the house rules. It does not look at the
 * players, since a match is made before its seats are filled. */
MUST_CHECK status_t hunt_setup_check(const hunt_setup_t *setup, problem_t *problem);
MUST_CHECK status_t hunt_player_count_check(size_t count, problem_t *problem);

/* The nine spaces of a setup that has passed its check: the default ones if it lists none. */
Hap__V1__Space **hunt_setup_spaces(const hunt_setup_t *setup, arena_t *arena, size_t *count);

/* Opens the pregame. A replay calls this, so it refuses only what the rules forbid or a game cannot
 * hold, and checks no text and no limit of admission. The names must already be distinct. A replay
 * must give the version, the rounds and the spaces, since their defaults may change. */
MUST_CHECK status_t hunt_start(hunt_t *game, const hunt_setup_t *setup, problem_t *problem);

/* Whether the player may take a tome now (openTomes). If so, the caller sets their `tome`. */
MUST_CHECK status_t hunt_tome_check(const hunt_t *game, unsigned seat, problem_t *problem);

/* Ends the pregame and opens draft round 1. */
void hunt_close_pregame(hunt_t *game);
