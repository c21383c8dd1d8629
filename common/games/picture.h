/* The parts of the games' SVG pictures. A colour always comes with its pattern: red is solid, blue
 * striped and green dotted. The pictures hold no script, and name no other file. */
#pragma once

#include "common/games/cards.h"
#include "common/match/match.h"

/* Every picture is a caption above a grid, six cells wide. A card is drawn in one cell. */
enum {
    PICTURE_CELL = 100,
    PICTURE_MARGIN = 36,
    PICTURE_TOP = 76,
    PICTURE_WIDTH = 2 * PICTURE_MARGIN + 6 * PICTURE_CELL,
};

/* The match's title, or else the game's, and the phase. */
char *picture_caption(const match_t *match, const char *game_title, const phase_t *phase,
                      uint32_t round, arena_t *arena);

/* The caller ends the picture with PICTURE_END. */
void picture_begin(buffer_t *out, int height, const char *caption);
#define PICTURE_END "</svg>\n"

/* `text` is escaped, and `attributes` is not. */
void picture_text(buffer_t *out, int x, int y, int size, const char *attributes, const char *text);

/* `shapes` are the SVG paths of the three shapes, in a box of 100 by 100. */
void picture_card(buffer_t *out, int x, int y, int size, const char *const shapes[3], card_t card,
                  const char *name);

/* One letter or digit in a circle. */
void picture_badge(buffer_t *out, int x, int y, unsigned character);
