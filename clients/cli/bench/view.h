/* The few fields of a player's view that the load generator reads. They are kept between messages,
 * since a patch leaves out whatever has not changed. */
#pragma once

#include "clients/cli/bench/scanner.h"
#include "common/games/gyul/rules/board.h"
#include "common/games/hunt/rules/game.h"

enum { BENCH_MOVES_MAX = 16, BENCH_CHOICES_MAX = 8, BENCH_SPENT_MAX = 8 };

typedef struct {
    word_t direction;
    uint32_t moves[BENCH_SPENT_MAX];
    size_t n_moves; /* May exceed the array; such a move is dropped. */
    uint32_t distance;
} bench_move_t;

typedef struct {
    word_t field;
    word_t first_option;
} bench_choice_t;

/* A zeroed struct is the view before the first message. */
typedef struct {
    word_t phase;
    uint32_t round;
    uint32_t picks_owed;
    uint64_t standings_hash;
    size_t n_standings, n_picks, n_squares, n_symbols, n_tiebreak, n_moves, n_choices;

    /* Only the counted items are set. The squares are not kept up to date in the rounds. */
    word_t picks[POWERS_MAX];
    word_t squares[FACE_COUNT];
    word_t symbols[GYUL_SYMBOLS];
    word_t tiebreak[HUNT_PLAYERS_MAX];
    bench_move_t moves[BENCH_MOVES_MAX];
    bench_choice_t choices[BENCH_CHOICES_MAX];
} bench_view_t;

/* The state of reading one WatchResponse. Set `view`, and zero the rest. */
typedef struct {
    bench_view_t *view;
    bool has_patch;
    uint32_t lists_begun; /* A bit for each list of which this message has brought an item. */
    bench_move_t move;    /* The one being read. */
    bench_choice_t choice;
} view_reader_t;

/* The fields of a WatchResponse. Scanning them, with a view_reader_t as the context, brings its
 * view up to date from a whole view or from a patch. */
extern const scan_field_t view_reader_fields[];
