/* Co-hosts: people whom the host lets use the controls and see what the host sees.
 *
 * A co-host's token is a host's token with the co-host's number in place of a seat, and their
 * entries have the host's role. Whatever binds the host therefore binds them too: the quotas, a
 * silence, and the price of a control (G8). Numbers count from 1, and are never used twice. */
#pragma once

#include "common/match/match.h"

typedef struct {
    int64_t added_ms;
    bool is_removed;
    char name[NAME_BYTES_MAX + 1];
} cohost_t;

typedef struct cohosts {
    uint32_t count; /* Those who have been removed included. */
    cohost_t items[];
} cohosts_t;

/* The highest number so far. */
static inline uint32_t cohosts_count(const match_t *match) {
    return match->cohosts ? match->cohosts->count : 0;
}

/* The heap bytes that they take. */
size_t cohosts_size(const match_t *match);

/* NULL unless that is the number of somebody who is a co-host now. */
const cohost_t *cohosts_find(const match_t *match, uint32_t number);

void cohosts_add(match_t *match, const char *name);

/* The generation of the co-host's valid token. */
uint32_t cohosts_generation(const match_t *match, const cohost_t *cohost);

/* PERMISSION_DENIED if a co-host gave the entry. */
MUST_CHECK status_t cohosts_refuse(const entry_t *entry, problem_t *problem);
