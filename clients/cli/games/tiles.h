/* Cards and symbols in their own colours. */
#pragma once

#include "common/base/arena.h"
#include "common/rules/cards.h"

/* The ANSI style of a face: its colour on its background. "" without colour. */
const char *tile_style(arena_t *arena, card_t face);

/* A Hap Card, 7 columns wide in colour and otherwise its bare name. Text that is no card, such as a
 * card face down, is returned as it is. */
const char *card_tile(arena_t *arena, const char *name);

/* Tiles side by side, or "none". */
char *cards_text(arena_t *arena, char *const *names, size_t count);
