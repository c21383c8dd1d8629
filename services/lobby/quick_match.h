/* QuickMatch. A queue is the few open matches that are filling, so a match's own commit is what
 * keeps two lobbies from overfilling it, and a crash loses nobody's place. */
#pragma once

#include "services/lobby/lobby.h"

/* The context is a lobby_t. */
void quick_match_handle(rpc_call_t *call, void *context);

/* Whether the match is one that a queue made. */
bool quick_match_made(const match_t *match);
