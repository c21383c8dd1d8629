/* The smallest whole game, to copy when you add one: six turns of ten seconds each, with
 * SubmitAnswer as the move, and a point for each turn that was played in time. */
#pragma once

#include "common/match/match.h"

enum { TURNS = 6, TURN_MS = 10 * SECOND_MS, RELAY_SEATS_MAX = 4 };

typedef struct {
    unsigned turn;
    unsigned moves[RELAY_SEATS_MAX];
} relay_t;

static inline const relay_t *relay_of(const match_t *match) {
    return match->state;
}

extern const game_t relay_game;
