/* Erasing a user, or a message's text, from a match's log. Every entry stays where it is, so the
 * match replays to the same result and every viewer's events keep their numbers. What a field holds
 * is known from its option (holds) in proto/. */
#pragma once

#include "common/record/replay.h"

/* Removes the user's id, renames their seat to "Erased N" wherever it is named, and replaces what
 * they wrote. Says whether the log named the user. The entries must replay, and are changed in
 * place; new text lives in the arena. */
bool log_erase(const char *match_id, entries_t entries, const char *user_id, arena_t *arena);

/* Replaces the text of every message that a moderator has deleted, and says whether any was left.
 * `match` is what the entries replay to. They are changed in place. */
bool log_drop_deleted_texts(const match_t *match, entries_t entries);
