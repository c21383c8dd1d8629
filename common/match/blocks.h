/* Blocks, within one match. They keep some users from sitting down together, and where two do, the
 * block acts as a mute. The entry that seats either of them holds that mute, so no message can come
 * before it; later changes come as NoteBlocks. Entries name slots and never users, so a replay
 * gives the same events after an erasure. */
#pragma once

#include "common/match/screening.h"

/* The last step of admission: refuses a seat that a block forbids, and fills in `entry->blocks`. */
MUST_CHECK status_t blocks_admit(const match_t *match, entry_t *entry, const match_call_t *call,
                                 problem_t *problem);

/* After the entry's command has been applied. */
void blocks_apply(match_t *match, const Hap__V1__Blocks *blocks, effects_t *effects);

/* For a seat that changes hands: drops the blocks by it and against it. */
void blocks_clear_seat(match_t *match, unsigned seat);

/* The seats whose users this seat's user has blocked. */
audience_t blocks_made_by(const match_t *match, unsigned seat);

/* The seats whose users have blocked the user in a slot, which may be HOST_SLOT. */
audience_t blocks_against(const match_t *match, unsigned slot);
