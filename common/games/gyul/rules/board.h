/* A Gyul! Hap! board and its haps (Y1, Y2). */
#pragma once

#include "common/base/buffer.h"
#include "common/base/notation.h"
#include "common/games/cards.h"
#include "common/games/random.h"

enum { GYUL_SYMBOLS = 9, GYUL_HAPS_MAX = 12, GYUL_PLAYERS_MAX = 50 };

/* Three places on the board: bit 0 is symbol 1. */
typedef uint16_t gyul_triple_t;

/* Symbols are numbered as Hap Cards' faces are, with star, moon and sun for the shapes. */
typedef struct {
    card_t symbols[GYUL_SYMBOLS];
    uint8_t hap_count;
    gyul_triple_t haps[GYUL_HAPS_MAX]; /* In the order of their digits. */
} gyul_board_t;

/* Finds the haps of nine symbols, which must be valid and different. */
void gyul_board_init(gyul_board_t *board, const card_t symbols[GYUL_SYMBOLS]);

/* Draws a board uniformly. `attempt` counts the times that this round was void (Y7). */
void gyul_board_draw(gyul_board_t *board, const seed_t *seed, uint32_t round, uint32_t attempt);

MUST_CHECK status_t gyul_board_parse(gyul_board_t *board, char *const *texts, size_t count,
                                     problem_t *problem);

/* Such as "star-red-black". Static, and typed to fit protobuf fields. */
char *gyul_symbol_name(card_t symbol);

/* The nine names, for a repeated field. */
char **gyul_board_names(const gyul_board_t *board, arena_t *arena, size_t *count);

/* Such as "235". */
word_t gyul_triple_text(gyul_triple_t triple);

/* The board's haps as text, but for those in `except`: pass a sheet's `found` for what it missed,
 * or 0 for all. */
char **gyul_hap_names(const gyul_board_t *board, uint16_t except, arena_t *arena, size_t *count);

/* Appends three lines of three numbered symbols. */
void gyul_board_text(const gyul_board_t *board, buffer_t *out);
