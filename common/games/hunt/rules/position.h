/* A game as a Position, which holds everything but the seed, secrets and all. */
#pragma once

#include "common/games/hunt/rules/game.h"

Hap__V1__Position *hunt_position(const hunt_t *game, arena_t *arena);

/* One player's holdings, as in a position: what the owner may see, without choices or warnings. */
Hap__V1__Player *hunt_holdings(const hunt_t *game, unsigned seat, arena_t *arena);

/* Checks a position, which play need not be able to reach. The problem starts with the field's
 * path. The fields of a Player that belong to views are not read. */
MUST_CHECK status_t hunt_from_position(hunt_t *game, const Hap__V1__Position *position,
                                       const seed_t *seed, problem_t *problem);
