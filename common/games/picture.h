/* The parts of the games' SVG pictures, in the shapes and colours of the web client's light theme.
 * A card's colour always comes with its pattern: red is solid, blue striped and green dotted. The
 * pictures hold no script, and name no other file. */
#pragma once

#include "common/games/cards.h"
#include "common/match/match.h"

/* Every picture is a heading above a grid, six cells wide. A phone shows it at about half this
 * size, so no text should be much smaller than 20. */
enum {
    PICTURE_CELL = 100,
    PICTURE_MARGIN = 24,
    PICTURE_TOP = 88, /* Where the heading ends. */
    PICTURE_WIDTH = 2 * PICTURE_MARGIN + 6 * PICTURE_CELL,
};

#define PICTURE_SOFT "fill=\"#5c606b\""
#define PICTURE_BOLD "font-weight=\"bold\""
#define PICTURE_CENTRED "text-anchor=\"middle\""

/* The caption names the picture, and is not drawn. The caller ends it with PICTURE_END. */
void picture_begin(buffer_t *out, int height, const char *caption);
#define PICTURE_END "</svg>\n"

/* Draws the two lines above PICTURE_TOP. Either may be a user's text. */
void picture_heading(buffer_t *out, const char *heading, const char *subheading);

/* Begins a board, whose caption and heading are made of the match's title and of a subject in
 * lower case, such as "after round 3". */
void picture_begin_board(buffer_t *out, int height, const char *title, const char *subject,
                         arena_t *arena);

/* The caption of a picture that picture_begin() began, as plain text. */
char *picture_caption(const char *svg, arena_t *arena);

/* Begins a group, and names it for screen readers. The caller ends it with "</g>". */
void picture_group(buffer_t *out, const char *name);

/* `text` is escaped, and `attributes` is not. */
void picture_text(buffer_t *out, int x, int y, int size, const char *attributes, const char *text);

/* The same for a user's text, which is made smaller, and at last cut, to fit into `width`. */
void picture_fitted_text(buffer_t *out, int x, int y, int size, int width, const char *attributes,
                         const char *text);

/* A rectangle with round corners. */
void picture_box(buffer_t *out, int x, int y, int width, int height, const char *colour);

/* The board's cloth, which lies under the grid. */
#define PICTURE_FELT "#d9d0bd"

/* SVG paths in a box of 48 by 48. `trim` is filled without the pattern, and may be NULL. */
typedef struct {
    const char *outline;
    const char *trim;
} picture_shape_t;

/* Draws a card in the square of this size, with a gap around it. */
void picture_card(buffer_t *out, int x, int y, int size, const picture_shape_t shapes[3],
                  card_t card, const char *name);

/* A colour for text on this card. */
const char *picture_ink(card_t card);
