/* Cards and symbols in their own colours. */
#pragma once

#include "common/base/arena.h"
#include "common/games/cards.h"

/* The ANSI style of a face: its colour on its background. "" without colour. */
const char *tile_style(arena_t *arena, card_t face);

/* Returns a Hap Card as a coloured tile 7 columns wide, or as its name if colour is off. Text that
 * names no card, as for one that lies face down, is returned unchanged. */
const char *card_tile(arena_t *arena, const char *name);

/* Tiles side by side, or "none". */
char *cards_text(arena_t *arena, char *const *names, size_t count);
