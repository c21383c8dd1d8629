/* Gyul! Hap!'s part of a match: its boards, sheets and totals. */
#pragma once

#include "common/games/gyul/rules/gyul.h"
#include "common/match/match.h"

extern const phase_t GYUL_PHASE_BREAK, GYUL_PHASE_ROUND;

/* One answer with its verdict. */
typedef struct {
    gyul_answer_t answer;
    uint8_t verdict;
} mark_t;

typedef struct {
    gyul_sheet_t sheet;
    size_t mark_count;
    mark_t *marks;
} marked_sheet_t;

/* One SubmitAnswer, as a scenario gives it again. */
typedef struct {
    unsigned seat;
    char *text;
    size_t first_mark, mark_count; /* On the seat's sheet. */
} gyul_message_t;

typedef struct {
    uint32_t number;
    gyul_seats_t players;
    gyul_board_t board;
    marked_sheet_t *sheets; /* By seat. */
    buffer_t messages;      /* Of gyul_message_t; empty unless the match keeps its history. */
} gyul_round_t;

typedef struct {
    uint32_t rounds; /* That are scored. */
    bool skip_test;
    bool verdicts_at_end;
    bool lock_chat;
    size_t board_count; /* That the host supplied. */
    gyul_board_t *boards;
} gyul_settings_t;

typedef struct {
    gyul_settings_t settings;
    seed_t seed;
    gyul_round_t present; /* In a break only `players` means anything. */
    gyul_round_t last;    /* Without players before the first round is over. */
    bool bonus_taken;
    bool bots_hurry; /* In this round they no longer pause between answers. */
    uint8_t winner;  /* At the end; NOBODY if everybody has forfeited. */
    uint32_t voids;  /* How often the present round has been void. */
    int32_t *totals; /* By seat, of the scored rounds. A tiebreaker adds nothing. */
    size_t slot_count;
} gyul_state_t;

static inline const gyul_state_t *gyul_state(const match_t *match) {
    return match->state;
}

/* `checked` is a gyul_settings_t. */
void *gyul_state_new(const match_t *match, const void *checked);
void gyul_state_free(void *state);
size_t gyul_state_size(const void *state);

/* Empties a round's sheets. */
void gyul_round_clear(const gyul_state_t *state, gyul_round_t *round);

/* Whether the seat plays the present round, or in a break the next. */
static inline bool gyul_plays(const gyul_state_t *state, unsigned seat) {
    return (state->present.players & seat_bit(seat)) != 0;
}

/* Whether the round need not wait for this seat, as far as the seat may know. */
bool gyul_is_done(const gyul_state_t *state, unsigned seat);

/* Whether the round of this number adds to the totals. */
static inline bool gyul_is_scored(const gyul_state_t *state, uint32_t round) {
    return round >= 1 && round <= state->settings.rounds;
}

/* A sheet's marks from `first` on, as verdicts or as mere receipts. */
Hap__V1__Verdict **gyul_verdicts(const marked_sheet_t *sheet, size_t first, bool as_receipts,
                                 arena_t *arena, size_t *count);
