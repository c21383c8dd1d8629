/* Starting a Hap Hunt, and closing each of its phases. These are hooks of game.h. */
#pragma once

#include "common/match/match.h"

void hunt_start_play(match_t *match, effects_t *effects);
void hunt_won_by_forfeit(match_t *match, unsigned winner);
void hunt_renamed(match_t *match, unsigned seat);
readiness_t hunt_readiness(const match_t *match, unsigned seat);

/* A round's update runs once, in the check, on a copy of the game. If the entry does not hold the
 * haps yet, it stops after step 6 and goes on with scoring's answer. */
MUST_CHECK check_fn hunt_check_close;
MUST_CHECK status_t hunt_resume_check(command_t *command, const ProtobufCMessage *response,
                                      problem_t *problem);
apply_fn hunt_close;

/* Checks that each seat's haps are a largest set, which takes a search. */
MUST_CHECK status_t hunt_audit_close(const match_t *match, const command_t *command,
                                     problem_t *problem);
