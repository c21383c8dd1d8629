/* Checking and applying an entry, whether it is new or stored. An entry is input: whatever it
 * holds, it is refused or applied, and never reaches an assertion. */
#pragma once

#include "common/match/match.h"

/* Finds the command's handler, and checks who sends it and when. Admission and the check both
 * begin with this. UNAVAILABLE means that only a later release knows the command. */
MUST_CHECK status_t match_dispatch(const match_t *match, command_t *command, problem_t *problem);

/* Checks the entry against the game's rules, and changes nothing. If the command then has a
 * `subcall`, its entry lacks a decision: make that call and give match_resume_check() the response.
 * UNAVAILABLE means that only a later release knows the command, the game or the rules' version. */
MUST_CHECK status_t match_check(const match_t *match, command_t *command, problem_t *problem);
MUST_CHECK status_t match_resume_check(const match_t *match, command_t *command,
                                       const ProtobufCMessage *response, problem_t *problem);

/* Applies a command that has passed its check. The match must not have changed since. */
void match_apply(match_t *match, const command_t *command, effects_t *effects);

/* For a client's new command that has passed its check. If it would change nothing, this gives its
 * reply, and it must be neither applied nor stored, so that repeating it cannot fill the log. A
 * replay never asks: it applies whatever was stored. */
bool match_skip_repeat(const match_t *match, const command_t *command, effects_t *effects);
