/* JoinMatch. A platform that seats a user may repeat the call under any request id. */
#pragma once

#include "services/lobby/lobby.h"

/* The context is a lobby_t. */
void joining_handle(rpc_call_t *call, void *context);
