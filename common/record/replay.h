/* The one way to read a log: an iterator that checks and applies its entries in order.
 *
 *     replay_t replay;
 *     replay_open(&replay, id, entries);
 *     while (replay_next(&replay)) look_at(replay.match, replay.entry, &replay.effects);
 *     status_t status = replay_close(&replay, problem);
 *
 * Whatever the entries hold, the worst that can happen is that the replay stops with a status. */
#pragma once

#include "common/match/match.h"

typedef struct {
    entry_t **items;
    size_t count;
} entries_t;

typedef struct {
    match_t *match; /* After the entries taken so far. */
    entries_t entries;
    size_t taken;

    /* Options, which may change between two entries. */
    bool wants_events;
    const keys_t *reply_keys; /* If set, the entry's reply is wanted, with these in its tokens. */
    bool audits;              /* It also runs the checks that are too costly for a worker. */

    /* Of the entry just applied. They last until the next, as does anything put in `scratch`. */
    const entry_t *entry;
    const Hap__V1__Decisions *decided; /* The entry's own, or as format 1 works them out. */
    effects_t effects;
    arena_t scratch;

    status_t status;
    problem_t problem;
    size_t entries_before;
    match_t *owned;
} replay_t;

/* Starts on a new match, which keeps its history. `id` must be valid, and the entries must outlive
 * the replay. */
void replay_open(replay_t *replay, const char *id, entries_t entries);

/* Goes on with the caller's match, whose log had `entries_before` entries ahead of these. */
void replay_open_on(replay_t *replay, match_t *match, size_t entries_before, entries_t entries);

/* Applies the next entry. False at the end, or if the entry does not replay. */
bool replay_next(replay_t *replay);

/* The same for a replay that was opened without entries, and is handed them one by one. If one
 * of them reopens a phase, its caller must see to undo_enable(). */
bool replay_take(replay_t *replay, entry_t *entry);

/* Whether the entry just applied closed a phase that a later one of `entries` reopens. */
bool replay_close_is_undone(const replay_t *replay);

/* Goes on until that phase and round have just closed for good. If they never did, the replay fails
 * with FAILED_PRECONDITION. */
bool replay_until_closed(replay_t *replay, const phase_t *phase, uint32_t round);

/* That failure. `last` is the last round that was played, or 0. */
status_t replay_refuse_unplayed(const phase_t *phase, uint32_t round, uint32_t last,
                                problem_t *problem);

/* Releases the replay, and says why it stopped early, if it did. UNAVAILABLE means that only a
 * later release can read an entry, and DATA_LOSS that the entry is damaged. */
status_t replay_close(replay_t *replay, problem_t *problem);
