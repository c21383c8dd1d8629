/* The little that the load generator reads of each reply. */
#pragma once

#include "clients/cli/bench/skim.h"
#include "common/games/gyul/rules/board.h"
#include "common/games/hunt/rules/game.h"

enum { SIGHT_MOVES_MAX = 16, SIGHT_CHOICES_MAX = 8, SIGHT_SPENT_MAX = 8, WATCH_CALL = 1 };

typedef struct {
    bytes_t direction;
    uint32_t moves[SIGHT_SPENT_MAX];
    size_t n_moves; /* May exceed the array; such a move is dropped. */
    uint32_t distance;
} sight_move_t;

typedef struct {
    bytes_t field;
    bytes_t first_option;
} sight_choice_t;

/* All text points into the frame. */
typedef struct {
    uint32_t id;
    bool more;
    bytes_t error_code;
    bytes_t error_message;

    /* Of a view: `phase` is empty if the reply has none. */
    bytes_t phase;
    uint32_t round;
    uint32_t picks_owed;
    size_t n_standings;
    uint64_t standings_hash;

    /* Of a new match. */
    bytes_t match_id;

    size_t n_tokens, n_picks, n_squares, n_symbols, n_tiebreak, n_moves, n_choices;
    sight_move_t move; /* The one being read. */
    sight_choice_t choice;

    /* Only the counted items are set. */
    bytes_t tokens[HUNT_PLAYERS_MAX];
    bytes_t picks[POWERS_MAX];
    bytes_t squares[FACE_COUNT];
    bytes_t symbols[GYUL_SYMBOLS];
    bytes_t tiebreak[HUNT_PLAYERS_MAX];
    sight_move_t moves[SIGHT_MOVES_MAX];
    sight_choice_t choices[SIGHT_CHOICES_MAX];
} sight_t;

typedef enum { SIGHT_OF_PLAYER, SIGHT_OF_CREATOR } sight_kind_t;

typedef void sight_fn(void *context, const sight_t *sight);

/* Calls `seen` for each reply of a ServerFrame. False if the frame is malformed. */
MUST_CHECK bool sight_read_frame(bytes_t frame, bool is_json, sight_kind_t kind, sight_fn *seen,
                                 void *context);
