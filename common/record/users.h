/* Every user that a match's log names, those who have left it included. */
#pragma once

#include "common/record/replay.h"

typedef struct {
    const char *id;
    int64_t since_ms; /* The time of the first entry that names them. */
} log_user_t;

typedef struct {
    log_user_t *users; /* People only, each once. */
    size_t n_users;
    /* Grows with each new entry, with each erasure, and across a failover that cuts the log short.
     */
    int64_t revision;
} log_users_t;

/* The entries must replay. The result points into them and the arena. */
log_users_t log_users(entries_t entries, arena_t *arena);

/* Replaces the user's id by a mark that tells nothing of them (see user_is_erased()), and says
 * whether it was there. */
bool log_drop_user(entries_t entries, const char *user_id, arena_t *arena);
