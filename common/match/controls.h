/* What a control costs a user who hosts a rated match (G8). One who plays in it takes last place,
 * and one who only watches makes it unrated. A platform pays nothing, whichever token it uses.
 * A co-host's control costs the host as much as her own, since she could hold that link herself.
 * A control is free while links are still to be claimed, but the match then never becomes rated.
 *
 * Exports hold no user's id, so admission notes the host's seat in the entry. */
#pragma once

#include "common/match/match.h"

/* For a command whose handler has the flag COMMAND_CONTROL. The second runs just before the
 * handler's own apply. */
MUST_CHECK status_t controls_admit(const match_t *match, command_t *command, problem_t *problem);
void controls_apply(match_t *match, const command_t *command, effects_t *effects);

/* For any command: refuses a `host_seat` that admission cannot have written. */
MUST_CHECK status_t controls_check(const match_t *match, const command_t *command,
                                   problem_t *problem);

/* What the host, or a co-host, should know before using one. */
phrases_t controls_warnings(const match_t *match, bool is_cohost, arena_t *arena);
