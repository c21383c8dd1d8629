/* The few fields of a gateway's reply that the load generator reads. */
#pragma once

#include "clients/cli/bench/scanner.h"
#include "common/games/gyul/rules/board.h"
#include "common/games/hunt/rules/game.h"

enum { REPLY_MOVES_MAX = 16, REPLY_CHOICES_MAX = 8, REPLY_SPENT_MAX = 8, WATCH_CALL = 1 };

typedef struct {
    bytes_t direction;
    uint32_t moves[REPLY_SPENT_MAX];
    size_t n_moves; /* May exceed the array; such a move is dropped. */
    uint32_t distance;
} reply_move_t;

typedef struct {
    bytes_t field;
    bytes_t first_option;
} reply_choice_t;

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
    reply_move_t move; /* The one being read. */
    reply_choice_t choice;

    /* Only the counted items are set. */
    bytes_t tokens[HUNT_PLAYERS_MAX];
    bytes_t picks[POWERS_MAX];
    bytes_t squares[FACE_COUNT];
    bytes_t symbols[GYUL_SYMBOLS];
    bytes_t tiebreak[HUNT_PLAYERS_MAX];
    reply_move_t moves[REPLY_MOVES_MAX];
    reply_choice_t choices[REPLY_CHOICES_MAX];
} reply_t;

typedef enum { REPLY_TO_PLAYER, REPLY_TO_CREATOR } reply_kind_t;

typedef void reply_fn(void *context, const reply_t *reply);

/* Calls `on_reply` for each reply of a ServerFrame. False if the frame is malformed. */
MUST_CHECK bool reply_read_frame(bytes_t frame, bool is_json, reply_kind_t kind, reply_fn *on_reply,
                                 void *context);

/* Copies a short text out of the frame. One that is too long gives an empty word. */
word_t reply_word(bytes_t text);
