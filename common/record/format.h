/* Reading and writing an entry in its match's own format. */
#pragma once

#include "common/base/format.h"
#include "common/match/match.h"

/* Checks an entry, new or stored, as match_check() does. For an older format it first works out
 * what that format leaves unsaid, in a copy that becomes the command's entry. */
MUST_CHECK status_t format_check(const match_t *match, command_t *command, problem_t *problem);

/* Puts a new entry into the form in which it is stored, and gives the format of the record that
 * must hold it. `readable` is the newest format that every live copy of every service reads. A new
 * match is made in that, and an entry that would shut a live copy out of an older match is refused
 * as UNAVAILABLE. */
MUST_CHECK status_t format_prepare(const match_t *match, entry_t *entry, uint32_t readable,
                                   arena_t *arena, uint32_t *record_format, problem_t *problem);
