/* Waiting for links to be claimed. Links take time to hand out, and nobody should be played at
 * random meanwhile, so the game's first phase lasts as long as the open phase would. */
#pragma once

#include "common/match/match.h"

/* For a phase that is about to open: whether it waits. */
bool claims_are_awaited(const match_t *match, const phase_t *phase);

/* After a link has been claimed, or has lapsed: if it was the last, the phase gets its usual time
 * from now on. */
void claims_note_change(match_t *match, const command_t *command);

/* Whether the first phase of play is over, so that a user who claims a link now is late. */
bool claims_are_late(const match_t *match);

/* For a claim that is being applied: whether the open phase holds whole rounds, and is so far gone
 * that the claimant cannot play them in full. */
bool claims_leave_no_time(const match_t *match);
