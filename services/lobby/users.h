/* SignInGuest and WhoAmI. Nothing is stored: a guest is their token. */
#pragma once

#include "services/lobby/lobby.h"

/* The context is a lobby_t. */
void users_sign_in_guest(rpc_call_t *call, void *context);
void users_who_am_i(rpc_call_t *call, void *context);
