/* The page tokens of leaderboards and histories. Release 0.1.0 gave the number of lines before the
 * page, and such a token is still read. */
#pragma once

#include "common/auth/user.h"

enum { BOARD_CURSORS_MAX = 8 };

/* Where a page of a leaderboard ended, and the serial of the last change of a rating by then. */
typedef struct {
    int64_t serial;
    double rating;
    player_key_t player;
} board_cursor_t;

/* The next page begins after the last cursor. The earlier ones are kept because a player who stood
 * before one of them at its time has been shown, wherever they stand now. */
typedef struct {
    int64_t first; /* The lines before the page, if there is no cursor. */
    size_t count;
    board_cursor_t cursors[BOARD_CURSORS_MAX];
} board_token_t;

/* "" is the first page. */
MUST_CHECK status_t board_token_parse(const keys_t *keys, const char *text, board_token_t *token,
                                      problem_t *problem);

/* Adds the end of another page. If the token is full, its oldest two cursors become one that covers
 * both, which can leave out a player who has moved but never repeats one. */
void board_token_add(board_token_t *token, board_cursor_t cursor);

char *board_token_text(const keys_t *keys, const board_token_t *token, arena_t *arena);

/* A player's rated matches are numbered from 1, so a new one renumbers none. */
typedef struct {
    int64_t first;  /* The lines before the page, if `number` is 0. */
    int64_t number; /* Of the match that begins the page. */
} history_token_t;

MUST_CHECK status_t history_token_parse(const char *text, history_token_t *token,
                                        problem_t *problem);

/* How many lines come before the page, in the history of a player with this many matches. */
size_t history_token_first(history_token_t token, uint32_t matches);

char *history_token_text(uint32_t number, arena_t *arena);
