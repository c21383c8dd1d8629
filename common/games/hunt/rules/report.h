/* Plain text for a chat or a terminal, appended to a buffer. It holds only what is public. */
#pragma once

#include "common/base/buffer.h"
#include "common/games/hunt/rules/game.h"

/* The board with the players on it, and a key. Nothing until the draft has ended. */
void hunt_board_text(const hunt_t *game, buffer_t *out);

/* A heading, the public ones among the lines, and the board in a code fence. `game` is the game
 * just after those lines, or NULL to leave the board out. */
void hunt_report_text(const hunt_t *game, const char *heading, Hap__V1__LogLine *const *lines,
                      size_t count, buffer_t *out);
