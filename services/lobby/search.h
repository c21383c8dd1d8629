/* AdminService's SearchMatches and ListEndedMatches. The context is a lobby_t. */
#pragma once

#include "services/lobby/lobby.h"

void search_matches(rpc_call_t *call, void *context);
void search_ended(rpc_call_t *call, void *context);
