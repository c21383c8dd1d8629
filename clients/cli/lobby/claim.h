/* Taking the seat that a link offers, for `hap claim` and `hap play`. */
#pragma once

#include "clients/cli/client/client.h"

/* Turns the client's seat link or invitation into a seat, and acts with its token from then on.
 * `name` is for an invitation, and may be NULL. */
MUST_CHECK status_t seat_take(client_t *client, arena_t *arena, const char *name,
                              ProtobufCMessage **reply, problem_t *problem);

/* Returns `name`, or the user's login name if it is NULL. */
char *player_name_or_login(const char *name);
