/* The commands' side of common/match/bans.h. */
#pragma once

#include "common/match/match.h"

/* Admission's refusal of a command that would seat a banned user, or make them a host. */
MUST_CHECK status_t banning_admit(const match_t *match, const entry_t *entry,
                                  const match_call_t *call, problem_t *problem);
