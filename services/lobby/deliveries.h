/* The webhooks that have failed: listing them, and having the timers send them again. */
#pragma once

#include "services/lobby/lobby.h"

/* ListFailedDeliveries and Redeliver. The context is the lobby_t. */
rpc_handler_fn deliveries_list, deliveries_redeliver;
