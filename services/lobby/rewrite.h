/* Replacing a match's log by an edited one, as erasing a user or deleting a message does. */
#pragma once

#include "services/lobby/lobby.h"

/* Changes `seen->entries` in place, and says whether it did. It may be run more than once. */
typedef bool rewrite_edit_fn(void *context, const worker_result_t *seen);

typedef enum {
    REWRITE_ANYTHING, /* The edited log is replayed first, and is not stored if that fails. */
    REWRITE_TEXTS,    /* No replay checks a message's text, so a long log is spared one. */
} rewrite_scope_t;

/* The log keeps its format. */
void rewrite_match(const lobby_t *lobby, const char *id, rewrite_scope_t scope,
                   rewrite_edit_fn *edit, worker_done_fn *done, void *context);
