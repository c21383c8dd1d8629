/* Phases that are played in turns, one seat at a time and in public.
 *
 * Such a phase has no time limit of its own. Its deadline is the present turn's, so views, listings
 * and webhooks show that one, and the host's extensions move it. When it passes, the game's
 * `time_out` hook runs. The phase closes once the game has called turns_finish(). */
#pragma once

#include "common/match/match.h"

/* Begins a seat's turn, which lasts the phase's length, and tells everybody. Every turn but a
 * phase's first raises the step. */
void turns_begin(match_t *match, effects_t *effects, unsigned seat);

/* Lets the present turn go on after a move, for this long from now. */
void turns_continue(match_t *match, effects_t *effects, int64_t duration_ms);

/* After a pause or an outage: gives the present turn this long again, unless it has more time left
 * than that, and tells everybody. */
void turns_restart(match_t *match, effects_t *effects, int64_t duration_ms);

/* The phase has had its last turn. */
void turns_finish(match_t *match);

/* The name of the player whose turn it is; NULL if it is nobody's. */
const char *turns_player(const match_t *match);

/* When the time of the present turn last began to run; 0 while paused. */
int64_t turns_started_ms(const match_t *match);
