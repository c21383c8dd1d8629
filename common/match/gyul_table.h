/* The rounds of a Gyul! Hap!: boards, sheets, totals and tiebreakers (Y3, Y7 to Y10). */
#pragma once

#include "common/games/gyul/rules/gyul.h"
#include "common/match/state.h"

enum { GYUL_BOARDS_MAX = 1 + GYUL_ROUNDS_MAX + GYUL_TIEBREAKERS_MAX };

typedef struct {
    gyul_answer_t answer;
    uint8_t verdict;
} mark_t;

typedef struct {
    gyul_sheet_t sheet;
    size_t mark_count;
    mark_t *marks;
} marked_sheet_t;

typedef struct {
    uint32_t number;
    gyul_seats_t players;
    gyul_board_t board;
    marked_sheet_t *sheets; /* By seat. */
} gyul_round_t;

typedef struct gyul_table {
    gyul_round_t present; /* In a break only `players` means anything. */
    gyul_round_t last;    /* Without players before the first round is over. */
    bool bonus_taken;
    uint8_t winner;  /* At the end. */
    uint32_t voids;  /* Of the present round. */
    int32_t *totals; /* By seat, of the scored rounds. A tiebreaker adds nothing. */
    size_t seat_room;
    size_t supplied_count;
    gyul_board_t *supplied;
} gyul_table_t;

gyul_table_t *gyul_table_new(size_t seat_count, const gyul_board_t *supplied, size_t count);
void gyul_table_destroy(gyul_table_t **table);
size_t gyul_table_size(const gyul_table_t *table);

/* Opens the first break. */
void gyul_table_start(step_t *step);

/* Closes a break or a round, and opens what follows. */
void gyul_table_close(step_t *step);

/* Throws the present round away, and opens the break before its replay. */
void gyul_table_void(step_t *step);

/* Whether the seat plays the present round, or in a break the next. */
bool gyul_table_plays(const match_t *match, unsigned seat);

/* Whether the round need not wait for this seat, as far as the seat may know. */
bool gyul_table_seat_is_done(const match_t *match, unsigned seat);

/* Whether the round of this number adds to the totals. */
bool gyul_table_is_scored(const match_t *match, uint32_t round);

/* A sheet's marks from `first` on, as verdicts or as mere receipts. */
Hap__V1__Verdict **gyul_table_verdicts(const marked_sheet_t *sheet, size_t first, bool as_receipts,
                                       arena_t *arena, size_t *count);

MUST_CHECK status_t apply_submit_answer(step_t *step);
