/* The tome's challenge and the end of a game (E). */
#pragma once

#include "common/games/hunt/rules/logger.h"

/* Whether nothing can save the player's challenge any more. */
bool ending_tome_is_lost(const hunt_player_t *player);

/* Whether landing on this special space, or 0 for none, would be what loses it. */
bool ending_landing_loses_tome(const hunt_player_t *player, unsigned space);

/* Pays the end's points, gives the awards and finishes the game. */
void ending_run(hunt_t *game, const logger_t *logger);

/* Gives the awards of a game that ends early, as all but one have forfeited. It pays no points, and
 * the winner fails a challenge only if it is lost already. */
void ending_concede(hunt_t *game);
