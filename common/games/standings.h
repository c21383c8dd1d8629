/* Building and printing standings. */
#pragma once

#include "common/match/match.h"

/* A seat's line, without its rank. It points into the match. */
Hap__V1__Standing *standing_new(const match_t *match, unsigned seat, double score, arena_t *arena);

/* Sorts the lines, keeping tied players in the order given, and ranks them. */
void standings_rank(Hap__V1__Standing **standings, size_t count);

/* The same for the lines after the first `ahead`, which stay above them whatever the scores. */
void standings_rank_below(Hap__V1__Standing **standings, size_t ahead, size_t count);

/* What follows a line that is a forfeit's, an absentee's or a substitute's, such as " (resigned)";
 * or "". */
char *standing_notes(const Hap__V1__Standing *standing, arena_t *arena);

/* Appends one line for each, such as "1. ann: 7.5, 1 ToL". */
void standings_text(Hap__V1__Standing *const *standings, size_t count, buffer_t *out);
