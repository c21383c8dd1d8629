/* Admission: from a client's request to the entry that the log keeps. It runs once for each
 * command, and is the only step that reads a limit or a default, or checks or parses free text. */
#pragma once

#include "common/match/match.h"

/* Checks the caller's role, token, step and quota, and makes the entry for a command, with what
 * was decided. The entry holds no credential, and the request is left as it was. Look for a resend
 * first, since the command may have revoked the caller's own token. */
MUST_CHECK status_t match_admit(const match_t *match, const match_call_t *call, entry_t **entry,
                                problem_t *problem);

/* The last part of that, for an entry that is made already, such as a bot's. */
MUST_CHECK status_t match_admit_entry(const match_t *match, command_t *command, problem_t *problem);
