/* Blocks, within one match. They keep some users from sitting down together, and where two do, the
 * block acts as a mute. The entry that seats either of them holds that mute, so no message can come
 * before it; later changes come as NoteBlocks. Entries name slots and never users, so a replay
 * gives the same events after an erasure. */
#pragma once

#include "common/match/match.h"

/* For a seat that changes hands: drops the blocks by it and against it. */
void blocks_clear_seat(match_t *match, unsigned seat);

/* Undoes that for a player who is back. `before` has all the seats as they were. */
void blocks_restore_seat(match_t *match, unsigned seat, const seat_t *before);

/* The seats whose users this seat's user has blocked. */
audience_t blocks_made_by(const match_t *match, unsigned seat);

/* Those of them that it has not unmuted since: as seats, and as slots. */
audience_t blocks_muted_by(const match_t *match, unsigned seat);
static inline audience_t blocks_muted_slots(const seat_t *seat) {
    return seat->blocked & ~seat->unmuted;
}

/* The seats that a block keeps from hearing the user in a slot, which may be HOST_SLOT. */
audience_t blocks_against(const match_t *match, unsigned slot);
