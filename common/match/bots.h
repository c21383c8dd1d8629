/* Asking a match's bots for their commands. Their moves are logged like anybody's, so a replay
 * never asks them, and they may change freely. */
#pragma once

#include "common/match/match.h"

/* Has a seat's bot, if it has one, look at its view again. */
static inline void bots_wake(match_t *match, unsigned seat) {
    match->seats[seat].wake_ms = WAKE_UNKNOWN;
}

/* When a bot next has a command, or 0 for no time. Both functions change nothing but the seats'
 * notes of when their bots will act. */
int64_t bots_due_ms(match_t *match);

/* An admitted command of the bot that has waited longest, which its check will pass; or NULL. */
entry_t *bots_next(match_t *match, int64_t now_ms, arena_t *arena);
