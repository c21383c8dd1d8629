/* The log of what moderators do. Their calls end in several services, so each service's RPC server
 * shows its successes to this one function. */
#pragma once

#include "common/rpc/server.h"

/* Writes a line at the level info if the call changed something or read private talk. The line has
 * no user's text, name or platform id. */
rpc_success_fn moderation_log_call;
