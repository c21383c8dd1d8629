/* Boards for one player alone (Y12, Y15). */
#pragma once

#include "common/games/gyul/rules/board.h"

/* Shuffles the places, and each trait's three values. Every hap stays one, and differs in the same
 * traits as before. */
void gyul_board_shuffle(gyul_board_t *board, random_t *random);

/* Turns a board into one of other symbols that has as many haps. It takes a fixed number of draws,
 * however rare that number of haps is. */
void gyul_board_replace(gyul_board_t *board, random_t *random);
