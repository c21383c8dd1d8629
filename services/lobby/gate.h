/* The one way into a match for a user: the gate finds whom a call would let in, whether the caller,
 * a `userId` or the user of a link's seat, and looks up their bans and blocks. */
#pragma once

#include "services/lobby/lobby.h"

typedef enum {
    GATE_NONE,
    GATE_IN_ADMISSION, /* What was found goes with the caller, and the match refuses. */
    GATE_FIRST,        /* The gate itself refuses a banned user. */
} gate_t;

/* Then runs `handler`, with the lobby as its context. */
void gate_pass(lobby_t *lobby, rpc_call_t *call, gate_t gate, rpc_handler_fn *handler);

/* EnterMatch. The context is a lobby_t. */
void gate_enter_match(rpc_call_t *call, void *context);
