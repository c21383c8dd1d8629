/* ListChannels: what the log says is set, with what the timers have noted of its posts. */
#pragma once

#include "services/lobby/lobby.h"

rpc_handler_fn channels_list;
