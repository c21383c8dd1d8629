/* A user's calls about their blocks. A change is written to Redis, where later joins find it, and
 * is then enforced in each match that the two users share. The context is a lobby_t. */
#pragma once

#include "services/lobby/lobby.h"

void blocks_block(rpc_call_t *call, void *context);
void blocks_unblock(rpc_call_t *call, void *context);
void blocks_list(rpc_call_t *call, void *context);
