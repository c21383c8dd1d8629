/* What the lobby adds to a moderator's calls: the rewrite that ends a deletion.
 *
 * DeleteMessage has two steps. Its command is stored like any other, which tells the viewers and
 * marks the outbox. Then the log is rewritten without the text, and only then is the call answered.
 * If the lobby dies between the two, the outbox has the second done. */
#pragma once

#include "services/lobby/lobby.h"

/* DeleteMessage. The context is a lobby_t. */
void moderation_delete(rpc_call_t *call, void *context);

/* The second step, for every message that is marked as deleted. It is safe to repeat. `arena` must
 * last until `done`. */
void moderation_drop_texts(const lobby_t *lobby, arena_t *arena, const char *match_id,
                           lobby_done_fn *done, void *context);
