/* The posts that one entry of a match's log calls for in a Discord channel. Pure.
 *
 * They are made of the view and the events of the channel's reader, who is a spectator or the
 * channel's seat, and of the public board. Nothing here depends on the channel but that reader, so
 * one replay can serve any number of channels. */
#pragma once

#include "common/record/replay.h"
#include "services/timer/post_writer.h"

/* What the match does not remember of the entries so far. It starts zeroed. */
typedef struct {
    uint32_t step;
    int64_t deadline_ms; /* 0 while paused. */
    bool has_started;

    /* What the last entry did. */
    bool opened_phase;
    bool moved_deadline;
    bool started_match;
} match_changes_t;

/* Call it after every entry, whether or not anything is composed for that one. */
void match_changes_note(match_changes_t *changes, const replay_t *replay);

typedef struct {
    unsigned seat;          /* Whose channel it is, or NOBODY for the public one. */
    bool is_new;            /* This entry has set it, so it is told where things stand. */
    const char *public_url; /* HAP_PUBLIC_URL. Without it there are no links. */
} compose_for_t;

/* For the entry that the replay has just applied, with `wants_events` unless the channel is new.
 * They are in `arena`. */
posts_t compose_posts(const replay_t *replay, const match_changes_t *changes,
                      const compose_for_t *channel, arena_t *arena);
