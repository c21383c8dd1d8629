/* Hap Hunt's board, with the players, the viewer's numbered moves and a key to the spaces. */
#pragma once

#include "common/base/arena.h"
#include "hap/v1/view.pb-c.h"

void show_board(arena_t *arena, const Hap__V1__View *view);

/* What lies on a square: a card's name, "space 3" or "empty". */
const char *square_contents(arena_t *arena, const Hap__V1__View *view, const char *at);
