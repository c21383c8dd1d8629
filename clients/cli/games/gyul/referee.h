/* Judges a match of Gyul! Hap! round by round, as a host does by hand. Scenarios and mail both go
 * through it. It writes the log, the report and the warnings of `output`. */
#pragma once

#include "clients/cli/mail/mail.h"
#include "clients/cli/offline/scenario.h"
#include "common/games/gyul/rules/gyul.h"

typedef struct {
    adjudication_t *output;
    char *names[GYUL_PLAYERS_MAX];
    size_t count;
    unsigned tiebreakers;    /* That have been played. */
    gyul_seats_t contenders; /* Those who were still level after the last of them. */
    bool on_own_clocks;      /* Some round was. */
    gyul_seats_t begun;      /* Who is known to have played before any tiebreaker. */

    /* The open round. */
    round_kind_t kind;
    uint32_t number; /* In the log, as a server numbers it. */
    gyul_seats_t players;
    gyul_board_t board;
    gyul_sheet_t sheets[GYUL_PLAYERS_MAX];
    bool bonus_taken;
    /* On everybody's own clock: who started the round, on which board, and who may get the bonus.
     */
    gyul_seats_t starters;
    gyul_seats_t timed;
    gyul_board_t own_boards[GYUL_PLAYERS_MAX];
    uint32_t gyul_ms[GYUL_PLAYERS_MAX]; /* The time of each one's correct GYUL. */
    size_t first_line;
    size_t n_remarks;
    char **remarks;
} referee_t;

/* What became of a message. */
typedef struct {
    bool is_unread;
    bool has_gyul; /* A correct one. */
    bool has_early_gyul;
    bool took_bonus;
} entered_t;

void referee_init(referee_t *referee, adjudication_t *output, uint32_t round);

/* There must be room for the player, and the name must last. */
void referee_add_player(referee_t *referee, char *name, double score);

/* Returns false, with a warning, for a tiebreaker that is not needed. */
bool referee_open(referee_t *referee, round_kind_t kind, const gyul_board_t *board,
                  source_t source);

/* Puts the open round on everybody's own clock (Y11 to Y13), and gives a player their board. The
 * caller then sets `gyul_ms` for each correct GYUL. */
void referee_deal(referee_t *referee, unsigned seat, const gyul_board_t *board, bool is_timed);

/* Notes that a player started a round on their own clock (Y14), perhaps one that is not judged. */
void referee_note_start(referee_t *referee, unsigned seat);

entered_t referee_enter(referee_t *referee, unsigned seat, const char *text, source_t source);

/* Adds a sentence to the open round's report. */
void referee_remark(referee_t *referee, char *remark);

void referee_close(referee_t *referee);

/* Gives the standings, and the winner or the tiebreak. `seed` is NULL if the host gave none. */
void referee_finish(referee_t *referee, unsigned rounds_left, const char *seed);

/* Appends a heading and the board, as both are posted. */
void append_board(arena_t *arena, round_kind_t kind, unsigned number, const gyul_board_t *board,
                  buffer_t *out);
