/* Rematch. The new match's id follows from the old one's, so all who ask meet in the same match. If
 * that ends before it begins, the next one's id follows from its id in turn. */
#pragma once

#include "services/lobby/lobby.h"

/* The context is a lobby_t. */
void rematch_handle(rpc_call_t *call, void *context);

/* Whether the match is a rematch. */
bool rematch_made(const match_t *match);

/* Whether this is a rematch that ended before it began. */
bool rematch_has_lapsed(const match_t *match);

/* Tells the match before such a one. `arena` must last until `done`. */
void rematch_note_lapse(const lobby_t *lobby, arena_t *arena, const match_t *match,
                        lobby_done_fn *done, void *context);
