/* What a command's cost takes from its sender's quotas. Admission checks them and a replay only
 * counts, so a stored log outlives a change to a quota. */
#pragma once

#include "common/match/match.h"

/* Whether the sender of an entry, whose seat exists, can afford it. */
MUST_CHECK status_t quota_check(const match_t *match, const entry_t *entry, problem_t *problem);

void quota_spend(match_t *match, const command_t *command);

/* Gives a seat back one round's actions, as it has to play that round again in the same phase. */
void quota_renew_round(match_t *match, unsigned seat);
