/* The duel's part of a match: its boards and totals. */
#pragma once

#include "common/games/duel/rules/contest.h"
#include "common/match/match.h"

/* The break comes at most once, before the first board, and only to wait for the players' links. */
extern const phase_t DUEL_PHASE_BREAK, DUEL_PHASE_ROUND;

typedef struct {
    uint32_t rounds;
    size_t board_count; /* That the host supplied. */
    gyul_board_t *boards;
} duel_settings_t;

typedef struct {
    duel_settings_t settings;
    seed_t seed;
    duel_totals_t totals;
    duel_round_t present; /* It is zeroed when it closes. */
    duel_round_t last;
    /* When the present turn began, counted from the board's opening. So it follows a step of the
     * store's clock. */
    int64_t turn_offset_ms;
    uint8_t winner; /* At the end; NOBODY if both have forfeited. */
} duel_state_t;

static inline const duel_state_t *duel_state(const match_t *match) {
    return match->state;
}

/* `checked` is a duel_settings_t. */
void *duel_state_new(const match_t *match, const void *checked);
void duel_state_free(void *state);
size_t duel_state_size(const void *state);

/* A seat's points so far, the present board's included. */
static inline int32_t duel_score(const duel_state_t *state, unsigned seat) {
    return state->totals.points[seat] + duel_round_points(&state->present, seat);
}
