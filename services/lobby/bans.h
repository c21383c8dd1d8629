/* Banning users. The ban is written first, so that the gate turns the user away from then on, and
 * is then enforced in each match of their list. A match that reaches the list later finds the ban
 * there, and the indexer enforces it. The handlers' context is a lobby_t. */
#pragma once

#include "services/lobby/gather.h"

void bans_ban(rpc_call_t *call, void *context);
void bans_unban(rpc_call_t *call, void *context);
void bans_list(rpc_call_t *call, void *context);

/* As one of `steps`, drops an erased user's id from the list of bans. Their ban stays. */
void bans_erase(const lobby_t *lobby, arena_t *arena, const char *key, gather_t *steps);
