/* Rematch. The new match's id follows from the old one's, so all who ask meet in the same match. */
#pragma once

#include "services/lobby/lobby.h"

/* The context is a lobby_t. */
void rematch_handle(rpc_call_t *call, void *context);
