/* What a host's corrections share (G7). Each needs a reason, and tells everybody in an event whose
 * sentence ends with that reason. `hap replay` prints the events of the kinds `reopened`,
 * `adjusted` and `frozen`. */
#pragma once

#include "common/match/match.h"

/* For admission alone, since erasure may blank a reason that is stored. */
MUST_CHECK status_t corrections_admit_reason(const char *reason, problem_t *problem);

/* Marks the match as corrected, and makes it unrated. A host who plays in a rated match cannot
 * escape a loss that way: it stays rated, with her last and the others first (G8). The command's
 * handler must have the flag COMMAND_CONTROL. */
void corrections_mark(match_t *match, const effects_t *effects);
