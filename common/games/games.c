#include "common/games/games.h"

#include "common/games/duel/game.h"
#include "common/games/gyul/game.h"
#include "common/games/hunt/game.h"

const game_t *const all_games[] = {&hunt_game, &gyul_game, &duel_game, NULL};
