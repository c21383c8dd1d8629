/* The webhooks that a match's log calls for, worked out by replay, so none is stored and none can
 * be lost. They hold only what is public. Pure. */
#pragma once

#include "common/record/replay.h"

typedef struct {
    int64_t position; /* Follows from the entry that caused it: it rises, and never changes. */
    int64_t at_ms;
    const char *body;
} notice_t;

typedef struct {
    notice_t *items;
    size_t n_items;
} notices_t;

/* Those at `from` or later, in order and in the arena. The log must replay. */
notices_t notices_of(const char *match_id, entries_t entries, int64_t from, arena_t *arena);
