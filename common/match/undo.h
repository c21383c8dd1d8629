/* What it takes to reopen a phase (G7): a copy of the match from just before each of its last few
 * closes.
 *
 * An ordinary match keeps none. Whoever replays a log that holds a ReopenPhase, or is about to get
 * one, calls undo_enable() before the first entry, and replays from the start if it is too late for
 * that. A log is thus still replayed in one pass, however often it was reopened. */
#pragma once

#include "common/match/match.h"

/* How many phases in a row can be reopened. Replays depend on it, so it must never be lowered. */
enum { UNDO_DEPTH = 3 };

/* The match just before a close. */
typedef struct {
    const phase_t *phase;
    uint32_t round;
    const phase_t *reported_phase;
    uint32_t reported_round;
    seat_t *seats;
    void *game; /* From the game's `save_phase`. */
    size_t size;
    bool is_redone; /* The close takes the place of one that was undone. */

    /* The seats to which something has happened between that close and the next. */
    audience_t absent;      /* The close gave them to bots. */
    audience_t handed_over; /* They changed hands in any other way. */
    audience_t adjusted;
} undo_point_t;

struct undo {
    undo_point_t points[UNDO_DEPTH]; /* The oldest first. */
    unsigned count;
    unsigned reopenings;
    unsigned to_redo; /* The closes that were undone, and have yet to be made again. */
};

void undo_enable(match_t *match);
void undo_destroy(match_t *match);

/* The heap bytes that it holds. */
size_t undo_size(const match_t *match);

/* Whether the match has to be replayed, after undo_enable(), before it can take a ReopenPhase. */
static inline bool undo_is_missing(const match_t *match) {
    return !match->undo && match_is_in_play(match) && match->game->save_phase;
}

/* These do nothing unless it is enabled. The first runs just before a phase of the game closes. */
void undo_save(match_t *match);
void undo_note_exit(match_t *match, unsigned seat, exit_reason_t reason);
void undo_note_adjustment(match_t *match, unsigned seat);

/* The point of the last close that has not been undone, or NULL. */
undo_point_t *undo_last(const match_t *match);

/* Whether that close took the place of one that was undone. */
static inline bool undo_last_is_redone(const match_t *match) {
    return undo_last(match) && undo_last(match)->is_redone;
}

/* Drops that point, once the match is back at it. */
void undo_finish(match_t *match);

/* How many phases would have opened so far if no close had been undone. */
uint32_t undo_phases_counted(const match_t *match);
