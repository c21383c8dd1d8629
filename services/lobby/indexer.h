/* Bringing the lobby up to date with a match: its lines in the public listing and in its users'
 * lists, its entry in the search index, the queues that its players no longer wait in, and the
 * offer of a rematch that has lapsed.
 *
 * The outbox has this done after a change that matters. A call that makes a match, or seats or
 * unseats somebody, also does it before it answers, so whatever its caller does next, an erasure
 * included, finds it done. A new match that has no webhook then leaves the outbox at once. */
#pragma once

#include "services/lobby/lobby.h"

/* IndexMatch. The context is a lobby_t. */
void indexer_handle(rpc_call_t *call, void *context);

/* It is safe to repeat. `arena` and the id must last until `done`. */
void indexer_run(const lobby_t *lobby, arena_t *arena, const char *match_id, lobby_done_fn *done,
                 void *context);

/* The same for its users' lists alone. */
void indexer_update_users(const lobby_t *lobby, arena_t *arena, const char *match_id,
                          lobby_done_fn *done, void *context);

/* Answers a call whose command has been stored, once its match has been indexed. If that fails, the
 * call is answered all the same, and the outbox tries again. */
void indexer_then_reply(const lobby_t *lobby, rpc_call_t *call, const char *match_id,
                        bytes_t reply);

/* Has the worker run a command, and then does the same. The context is a lobby_t. */
void indexer_take_call(rpc_call_t *call, void *context);
