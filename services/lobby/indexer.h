/* IndexMatch: derives a match's lines in the public listing and in each of its users' lists. */
#pragma once

#include "services/lobby/lobby.h"

/* The context is a lobby_t. */
void indexer_handle(rpc_call_t *call, void *context);
