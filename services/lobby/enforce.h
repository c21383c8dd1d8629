/* Bringing one match into line with a user's ban and blocks. Both functions are safe to repeat, and
 * store nothing if the match is in line already. `arena` and `match_id` must last until `done`. */
#pragma once

#include "common/match/screening.h"
#include "services/lobby/lobby.h"

/* Revokes the user's tokens, ends their streams, and takes them from a table that is filling.
 * `user` must last until `done`. */
void enforce_ban(const lobby_t *lobby, arena_t *arena, const screened_user_t *user,
                 const char *match_id, lobby_done_fn *done, void *context);

/* Looks the user up by their player key, and enforces their blocks and any ban.
 * `just_blocked` is the key of one whom they are blocking now, or NULL. */
void enforce_user(const lobby_t *lobby, arena_t *arena, const char *key, const char *just_blocked,
                  const char *match_id, lobby_done_fn *done, void *context);
