/* The commands' side of common/match/blocks.h. */
#pragma once

#include "common/match/match.h"

/* The last step of admission: refuses a seat that a block forbids, and fills in `entry->blocks`. */
MUST_CHECK status_t blocking_admit(const match_t *match, entry_t *entry, const match_call_t *call,
                                   problem_t *problem);

/* After the entry's command has been applied. */
void blocking_apply(match_t *match, const Hap__V1__Blocks *blocks, effects_t *effects);
