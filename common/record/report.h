/* The report of the last phase that closed with one, as plain text appended to a buffer. The match
 * must be a replay that has just closed that phase. */
#pragma once

#include "common/match/match.h"

/* What everybody may know, ready to post: the names and the title stay text where Markdown is read.
 */
void report_for_chat(const match_t *match, arena_t *arena, buffer_t *out);

/* The same with every submission, trade and secret. It is only for a match that is over. */
void report_revealed(const match_t *match, arena_t *arena, buffer_t *out);

/* The standings under their heading, as a report ends; nothing while they are secret. */
void report_standings(const match_t *match, arena_t *arena, buffer_t *out);
