/* Erasing a user from a match's log. Every entry stays where it is, so the match replays to the
 * same result and every viewer's events keep their numbers. Pure. */
#pragma once

#include "common/match/match.h"

/* Removes the user's id, renames their seat to "Erased N" wherever it is named, and replaces what
 * they wrote: chat, and as the host a title or a reason to abort. Says whether the log named the
 * user. The log must replay; new text lives in the arena. */
bool log_erase(const char *match_id, Hap__V1__Entry *const *log, size_t count, const char *user_id,
               arena_t *arena);
