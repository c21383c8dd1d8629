/* CreateMatch, and the checks that rest on the operator's settings and not on the rules. */
#pragma once

#include "services/lobby/lobby.h"

/* The context is a lobby_t. */
void creation_handle(rpc_call_t *call, void *context);
