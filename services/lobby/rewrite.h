/* Replacing a match's log by an edited one, as erasing a user does. */
#pragma once

#include "services/lobby/lobby.h"

/* Changes `seen->entries` in place, and says whether it did. It may be run more than once. */
typedef bool rewrite_edit_fn(void *context, const worker_result_t *seen);

/* The edited log must still replay. It keeps its format. */
void rewrite_match(const lobby_t *lobby, const char *id, rewrite_edit_fn *edit,
                   worker_done_fn *done, void *context);
