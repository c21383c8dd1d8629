/* One board of the duel, from its first turn to its last (X2, X3). It knows no clock. */
#pragma once

#include "common/games/duel/rules/call.h"

enum {
    DUEL_PLAYERS = 2,
    DUEL_BARREN_TURNS_MAX = 6,
    /* Each hap can come after five barren turns, and has one more call after it. */
    DUEL_CALLS_MAX = GYUL_HAPS_MAX * (DUEL_BARREN_TURNS_MAX + 1) + DUEL_BARREN_TURNS_MAX,
};

typedef struct {
    duel_call_t call;
    uint8_t seat;
    uint8_t verdict; /* A duel_verdict_t. */
} duel_mark_t;

typedef struct {
    uint32_t number; /* From 1, or 0 if there is no board. */
    gyul_board_t board;
    uint16_t found; /* One bit for each of the board's `haps`. */
    uint8_t starter;
    uint8_t turn;
    uint8_t barren_turns; /* In a row, without a correct call. */
    bool after_hap;       /* The turn goes on, for a GYUL or a pass. */
    bool is_over;
    uint8_t mark_count;
    duel_mark_t marks[DUEL_CALLS_MAX];
} duel_round_t;

static inline unsigned duel_rival(unsigned seat) {
    return 1 - seat;
}

static inline duel_round_t duel_round_new(uint32_t number, const gyul_board_t *board,
                                          unsigned starter) {
    return (duel_round_t){.number = number, .board = *board, .starter = starter, .turn = starter};
}

/* X5. FAILED_PRECONDITION unless the seat may call now. `player` is the name of `round->turn`. */
MUST_CHECK status_t duel_round_check_turn(const duel_round_t *round, unsigned seat,
                                          const char *player, problem_t *problem);

/* X2. FAILED_PRECONDITION for a triple straight after a hap. */
MUST_CHECK status_t duel_round_check_call(const duel_round_t *round, duel_call_t call,
                                          problem_t *problem);

/* Judges a call of the seat whose turn it is, which has passed both checks, and moves on. */
duel_mark_t duel_round_call(duel_round_t *round, duel_call_t call);

int32_t duel_round_points(const duel_round_t *round, unsigned seat);

/* How many of the seat's calls cost a point. */
unsigned duel_round_wrong_calls(const duel_round_t *round, unsigned seat);
