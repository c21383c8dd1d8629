/* The report of the last phase that closed with one, as plain text appended to a buffer. The match
 * must be a replay that has just closed that phase. */
#pragma once

#include "common/match/match.h"

/* What everybody may know, ready to post: the names and the title stay text where Markdown is read.
 */
void report_for_chat(const match_t *match, arena_t *arena, buffer_t *out);

/* The same with every submission, trade and secret. It is only for a match that is over. */
void report_revealed(const match_t *match, arena_t *arena, buffer_t *out);

/* For a match that was aborted or won by forfeit, which need not be a replay: how it ended and any
 * standings, ready to post. */
void report_early_end(const match_t *match, arena_t *arena, buffer_t *out);
