/* Looking up users' bans and blocks in Redis, for common/match/screening.h. */
#pragma once

#include "common/match/screening.h"
#include "services/lobby/lobby.h"

screening_t *screen_new(arena_t *arena);

/* Adds somebody to look up. An id that is NULL, or no person's, adds nobody. */
void screen_add_user(screening_t *screening, const char *user_id, arena_t *arena);
void screen_add_key(screening_t *screening, const char *key, arena_t *arena);

typedef void screen_done_fn(void *context, status_t status, const problem_t *problem,
                            screening_t *screening);

/* Fills the screening in. `match_id` is the match that the users are to enter, or NULL where only
 * their bans and their own blocks matter. It and `arena` must last until `done`, which comes from
 * within this call if there is nobody to look up. */
void screen_run(const lobby_t *lobby, arena_t *arena, screening_t *screening, const char *match_id,
                screen_done_fn *done, void *context);
