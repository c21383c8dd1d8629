/* Steps 4 and 5: teleports, moves, and the cards collected. The public lines here say only what
 * the positions and the board show, so a penalty and a full lap read alike. */
#pragma once

#include "common/games/hunt/rules/effects.h"

void landing_teleport(hunt_update_t *update);
void landing_move(hunt_update_t *update);
