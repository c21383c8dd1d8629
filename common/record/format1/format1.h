/* Format 1, whose entries hold what was asked and not what was decided.
 *
 * This folder is the only code that knows it. It pins the defaults, the answer parser and the
 * choice of haps that such matches were played with, and fills the decisions in. The rest of the
 * server then sees an entry of the newest format. Nothing pinned here may ever change.
 *
 * A match keeps its format, so that copies of the release which made it can go on reading it. */
#pragma once

#include "common/match/match.h"

/* Checks an entry of a format 1 match, as match_check() does. The command's entry becomes a copy
 * that holds the decisions, and no subcall is ever left to make. */
MUST_CHECK status_t format1_check(const match_t *match, command_t *command, problem_t *problem);

/* Takes out of a newly admitted entry what format 1 does not store. Returns whether a release that
 * reads only format 1 would replay it: that one knows no later command, and its replay enforces the
 * limits that it had. */
bool format1_convert(const match_t *match, entry_t *entry, arena_t *arena);
