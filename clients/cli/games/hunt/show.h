/* Hap Hunt's part of show_view(). */
#pragma once

#include "clients/cli/games/tiles.h"
#include "common/rules/hunt/powers.h"
#include "hap/v1/view.pb-c.h"

/* The draft's powers, or the board, the hand and the moves. */
void show_hunt(arena_t *arena, const Hap__V1__View *view);

/* The last draft round or update, with every point explained. */
void show_hunt_outcome(arena_t *arena, const Hap__V1__View *view);

/* Powers in plain words, each with its number and its trap. */
void show_powers(arena_t *arena, power_set_t wanted);
