/* Erasing a user: from each match in their list, then from the bans, blocks and ratings. */
#pragma once

#include "services/lobby/lobby.h"

/* The context is a lobby_t. */
void erasure_handle(rpc_call_t *call, void *context);

/* Erases a user from one match, and the match from their list. `arena` and both ids must last until
 * `done`. */
void erasure_from_match(const lobby_t *lobby, arena_t *arena, const char *user_id,
                        const char *match_id, lobby_done_fn *done, void *context);
