/* Walking through a log, for the reads and checks that need more than the present state. */
#pragma once

#include "common/match/hunt_table.h"

typedef struct {
    match_t *match; /* After the entries taken so far. */
    Hap__V1__Entry *const *log;
    size_t count;
    size_t taken;
    match_effects_t effects; /* Of the last entry; they last until the next. */
    arena_t scratch;

    /* Whether the last entry closed a phase of play. If so, the rest is about that phase. */
    bool closed;
    phase_t phase;
    uint32_t round;
    size_t first_entry;
    hunt_t opened; /* The game as the phase opened, under the players' present names. */
    submissions_t submitted;
    buffer_t trades; /* Of hunt_trade_t, as accepted. Placement has those of earlier phases too. */
} replay_t;

/* `id` must be valid. The log must outlive the replay. */
void replay_init(replay_t *replay, const char *id, Hap__V1__Entry *const *log, size_t count);
void replay_fini(replay_t *replay);

static inline bool replay_has_more(const replay_t *replay) {
    return replay->taken < replay->count;
}

/* Applies the next entry. A refusal is DATA_LOSS, and its problem says where it came. */
MUST_CHECK status_t replay_step(replay_t *replay, bool wants_events, problem_t *problem);

/* Goes on until that phase and round have just closed. FAILED_PRECONDITION if they never did. */
MUST_CHECK status_t replay_until(replay_t *replay, phase_t phase, uint32_t round,
                                 problem_t *problem);

/* What a Hap Hunt seat had submitted when the phase closed, in a scenario's form but without
 * `player`; NULL for nothing. */
Hap__V1__Order *replay_submission(const replay_t *replay, unsigned seat, arena_t *arena);

/* The same for every seat, with `player`. */
Hap__V1__Order **replay_orders(const replay_t *replay, arena_t *arena, size_t *count);

const hunt_trade_t *replay_trades(const replay_t *replay, size_t *count);
Hap__V1__Trade **replay_trade_messages(const replay_t *replay, arena_t *arena, size_t *count);
