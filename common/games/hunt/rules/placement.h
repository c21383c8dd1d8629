/* Start squares (B2), and the card named for `bonus-3`. */
#pragma once

#include "common/games/hunt/rules/game.h"
#include "common/games/log.h"

/* A player's choices in placement. Whatever is not set is drawn. */
typedef struct {
    bool has_square;
    bool has_card;
    square_t square;
    card_t card;
} hunt_start_t;

/* Reads and checks a submitted choice. Either text may be empty or NULL, but not both. */
MUST_CHECK status_t hunt_start_parse(const hunt_t *game, unsigned seat, const char *at,
                                     const char *chosen_card, hunt_start_t *start,
                                     problem_t *problem);

/* Whether the player holds a power for which a card is yet to be named. */
bool hunt_owes_chosen_card(const hunt_t *game, unsigned seat);

/* Places everybody and opens round 1. A choice that is not legal now is drawn instead. */
void hunt_close_placement(hunt_t *game, const hunt_start_t starts[HUNT_PLAYERS_MAX],
                          rules_log_t *log);
