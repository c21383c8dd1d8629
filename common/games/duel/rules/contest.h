/* The duel as a whole: who starts each board (X1), and who wins (X4). */
#pragma once

#include "common/games/duel/rules/round.h"

enum { DUEL_BOARDS_DEFAULT = 10, DUEL_EXTRA_BOARDS_MAX = 3 };

/* By seat, of the boards that are over. */
typedef struct {
    int32_t points[DUEL_PLAYERS];
    uint32_t wrong_calls[DUEL_PLAYERS];
} duel_totals_t;

typedef enum { DUEL_GOES_ON, DUEL_BY_POINTS, DUEL_BY_WRONG_CALLS, DUEL_BY_DRAW } duel_ending_t;

/* The seat that has the first turn on a board. */
unsigned duel_starter(const seed_t *seed, uint32_t board);

void duel_totals_add(duel_totals_t *totals, const duel_round_t *round);

/* Whether the duel is decided after `played` of its `boards`. If so, it sets `winner`. */
duel_ending_t duel_decide(const duel_totals_t *totals, uint32_t played, uint32_t boards,
                          const seed_t *seed, unsigned *winner);

/* The key of the sentence that names the winner, as `player`. */
phrase_key_t duel_ending_key(duel_ending_t ending);
