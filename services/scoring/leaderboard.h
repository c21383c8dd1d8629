/* RatingService's handlers. Their context is a ratings_t. */
#pragma once

#include "common/rpc/server.h"

void leaderboard_get(rpc_call_t *call, void *context);
void leaderboard_get_player(rpc_call_t *call, void *context);
