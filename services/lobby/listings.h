/* ListMatches and ListMyMatches. A page is one look-up in an index, and reads no match. */
#pragma once

#include "services/lobby/lobby.h"

/* The context is a lobby_t. */
void listings_public(rpc_call_t *call, void *context);
void listings_mine(rpc_call_t *call, void *context);
