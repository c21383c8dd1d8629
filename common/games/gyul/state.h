/* Gyul! Hap!'s part of a match: its boards, sheets and totals. */
#pragma once

#include "common/games/gyul/rules/gyul.h"
#include "common/match/match.h"

extern const phase_t GYUL_PHASE_BREAK, GYUL_PHASE_ROUND, GYUL_PHASE_WINDOW;

/* One answer with its verdict. */
typedef struct {
    gyul_answer_t answer;
    uint8_t verdict;
    uint32_t after_ms; /* Since the player's own start; 0 in a live race. */
} mark_t;

/* What a player gets who starts a round on their own clock. */
typedef struct {
    gyul_board_t board;
    bool is_replay;
    int64_t started_ms; /* As the store's clock read then. */
} own_round_t;

typedef struct {
    gyul_sheet_t sheet;
    size_t mark_count;
    mark_t *marks;
    own_round_t *own; /* NULL in a live race, and until the player has started. */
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
    gyul_seats_t fastest;   /* On their own clocks: who got the bonus. */
    gyul_board_t board;     /* There each player sees it shuffled. */
    marked_sheet_t *sheets; /* By seat. */
    buffer_t messages;      /* Of gyul_message_t; empty unless the match keeps its history. */
} gyul_round_t;

/* The rounds of one phase, in order: a live race's one, or all those of a window. */
typedef struct {
    size_t count;
    gyul_round_t *items;
} gyul_rounds_t;

/* How far a seat has got in the open window. */
typedef struct {
    uint8_t ended; /* How many of the window's rounds are behind it. */
    bool has_begun;
    uint16_t voids; /* How often its present round has been void. */
    /* When it started that round, counted from the phase's opening. So it follows a step of the
     * store's clock. */
    int64_t start_offset_ms;
} own_clock_t;

typedef struct {
    uint32_t rounds;         /* That are scored. */
    uint32_t window_seconds; /* 0 for a live race. */
    bool skip_test;
    bool verdicts_at_end;
    bool lock_chat;
    size_t board_count; /* That the host supplied. */
    gyul_board_t *boards;
} gyul_settings_t;

typedef struct {
    gyul_settings_t settings;
    seed_t seed;
    gyul_seats_t players; /* Of the open phase, or in a break of the next round. */
    gyul_seats_t absent;  /* Y14. They started no round of the first window, which is over. */
    gyul_rounds_t open;   /* None in a break. */
    gyul_rounds_t closed; /* Of the last phase that had any. */
    own_clock_t *clocks;  /* By seat; NULL in a live race. */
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

/* Makes `count` rounds from the number `first` on the open ones, with boards and blank sheets. */
void gyul_rounds_open(gyul_state_t *state, uint32_t first, size_t count);
/* Releases them, and leaves none. */
void gyul_rounds_clear(const gyul_state_t *state, gyul_rounds_t *rounds);

/* Forgets one seat's answers and its own board. */
void gyul_round_wipe(gyul_round_t *round, unsigned seat);

/* The open round that the seat plays or may start next; NULL if none is left for it. */
gyul_round_t *gyul_present(const match_t *match, unsigned seat);

/* The closed round that is the match's `reported_round`; NULL before the first. */
const gyul_round_t *gyul_reported(const match_t *match);

/* The latest round whose board everybody may see, or NULL. */
const gyul_round_t *gyul_public_round(const match_t *match);

/* The board as a seat saw it. For NOBODY, or a seat that never started, it is the round's own. */
const gyul_board_t *gyul_board_of(const gyul_round_t *round, unsigned seat);

/* Whether the seat plays the present round, or in a break the next. */
static inline bool gyul_plays(const gyul_state_t *state, unsigned seat) {
    return (state->players & seat_bit(seat)) != 0;
}

/* Whether the open round or window need not wait for this seat, as far as the seat may know. */
bool gyul_is_done(const gyul_state_t *state, unsigned seat);

/* Whether the round of this number adds to the totals. */
static inline bool gyul_is_scored(const gyul_state_t *state, uint32_t round) {
    return round >= 1 && round <= state->settings.rounds;
}

/* A sheet's marks from `first` on, as verdicts or as mere receipts. */
Hap__V1__Verdict **gyul_verdicts(const marked_sheet_t *sheet, size_t first, bool as_receipts,
                                 arena_t *arena, size_t *count);
