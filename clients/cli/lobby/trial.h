/* Makes a match in memory, with the code that the lobby runs, to see what a server would say. */
#pragma once

#include <stdbool.h>

#include "common/base/arena.h"
#include "hap/v1/lobby.pb-c.h"

/* Gives the host's view of the new match, in `arena`, or the refusal. The creator is a platform if
 * `has_api_key`, and otherwise a user called `user_name`. */
MUST_CHECK status_t trial_create(arena_t *arena, const Hap__V1__CreateMatchRequest *request,
                                 bool has_api_key, const char *user_name, Hap__V1__View **view,
                                 problem_t *problem);
