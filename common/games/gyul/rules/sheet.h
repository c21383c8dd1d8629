/* One player's sheet for one round (Y4), and who wins (Y10). Points are whole here. */
#pragma once

#include "common/base/phrase.h"
#include "common/games/gyul/rules/answers.h"
#include "hap/v1/game.pb-c.h"

enum { GYUL_TIEBREAKERS_MAX = 3, GYUL_BONUS_POINTS = 1 };

/* A zeroed sheet is a blank one. */
typedef struct {
    int32_t points;
    uint16_t found; /* One bit for each of the board's `haps`. */
    bool closed;    /* By a correct GYUL. */
} gyul_sheet_t;

typedef enum {
    VERDICT_HAP,
    VERDICT_REPEAT,
    VERDICT_NOT_HAP,
    VERDICT_GYUL,
    VERDICT_FIRST_GYUL,
    VERDICT_EARLY_GYUL,
    VERDICT_CLOSED,
} gyul_verdict_t;

/* Enters one answer. `bonus_taken` is shared by the round's sheets and starts false. */
gyul_verdict_t gyul_sheet_enter(gyul_sheet_t *sheet, const gyul_board_t *board,
                                gyul_answer_t answer, bool *bonus_taken);

int32_t gyul_verdict_points(gyul_verdict_t verdict);

/* As in a Verdict's `result`, such as "not-hap". */
char *gyul_verdict_name(gyul_verdict_t verdict);

/* The key of a verdict's log line. It takes `player`, `points`, and the answer as `value`. */
phrase_key_t gyul_verdict_key(gyul_verdict_t verdict);

Hap__V1__Verdict *gyul_verdict_message(gyul_answer_t answer, gyul_verdict_t verdict,
                                       arena_t *arena);

/* One bit for each seat. */
typedef uint64_t gyul_seats_t;

/* Those of `among` with the most points. `points` is by seat. */
gyul_seats_t gyul_leaders(const int32_t *points, gyul_seats_t among);

/* Y14. The same, but whoever has played is ahead of whoever is `absent`, whatever their points. */
gyul_seats_t gyul_leaders_present(const int32_t *points, gyul_seats_t among, gyul_seats_t absent);

/* Y13. Those of `among` with the shortest time, who get the bonus. `times_ms` is by seat. */
gyul_seats_t gyul_fastest(const uint32_t *times_ms, gyul_seats_t among);

/* The winner among those still tied after the last tiebreaker. */
unsigned gyul_draw_winner(const seed_t *seed, gyul_seats_t tied);
