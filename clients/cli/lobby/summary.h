/* What `hap create` says back: a new match's seats, schedule and rules in plain words. */
#pragma once

#include "common/base/arena.h"
#include "hap/v1/lobby.pb-c.h"

/* `view` is the host's, of the match that the request makes. Both must be printable. */
void summary_show(arena_t *arena, const Hap__V1__View *view,
                  const Hap__V1__CreateMatchRequest *request);
