/* Steps 4 and 5: teleports, moves, and the cards collected. The public lines here say only what
 * the positions and the board show, so a penalty and a full lap read alike. */
#pragma once

#include "common/games/hunt/rules/turn.h"

void landing_teleport(turn_t *turn);
void landing_move(turn_t *turn);
