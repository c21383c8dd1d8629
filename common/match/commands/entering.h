/* EnterSubmission: the host submits for a player who sent it by message.
 *
 * Admission turns the request into the command that the player would have sent, marked as
 * `entered`, so the game's ordinary handler checks and applies it. The entry's role stays the
 * host's, and its seat is the player's. */
#pragma once

#include "common/match/match.h"

/* Sets the entry's command, its seat and its mark. */
MUST_CHECK status_t entering_convert(const match_t *match,
                                     const Hap__V1__EnterSubmissionRequest *request, entry_t *entry,
                                     arena_t *arena, problem_t *problem);

/* The rest are for an entry that has the mark. */

/* Sets the command's seat, and refuses a mark that admission cannot have written. */
MUST_CHECK status_t entering_check_seat(const match_t *match, command_t *command,
                                        problem_t *problem);

/* Runs the handler's admission and its check. Their refusals may depend on what the player holds,
 * and a refusal leaves no trace, so with them a host could search a hand unnoticed. Only a host who
 * sees all is refused. Anybody else's entry is marked as `not_allowed`, and is stored. */
MUST_CHECK status_t entering_admit(const match_t *match, command_t *command, problem_t *problem);

/* Takes the place of the game's handler for such an entry, and only tells the player of it. */
extern const handler_t entering_attempt;

/* After the handler's apply: tells the player, and replaces the player's reply with the host's. */
void entering_apply(match_t *match, const command_t *command, effects_t *effects);
