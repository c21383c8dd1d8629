/* Opening and closing phases, and readiness (G1 to G3, Y3). */
#pragma once

#include "common/match/state.h"

/* Static, and typed to fit protobuf fields. */
char *phase_name(phase_t phase);

/* Such as "round 3", "draft round 1" or "the pregame". */
word_t phase_text(phase_t phase, uint32_t round);

/* The same with a capital letter. */
word_t phase_title(phase_t phase, uint32_t round);

/* FAILED_PRECONDITION unless the match is in this phase and round. */
MUST_CHECK status_t phase_expect(const match_t *match, phase_t phase, uint32_t round,
                                 problem_t *problem);

/* The same for a request in which the phase, or both, may be left out. */
MUST_CHECK status_t phase_expect_named(const match_t *match, const char *name, uint32_t round,
                                       problem_t *problem);

/* Starts the phase's clock, forgets the last phase's submissions, and tells everybody. */
void phase_open(step_t *step, phase_t phase, uint32_t round);

/* Ends the match as PHASE_FINISHED or PHASE_ABORTED. */
void phase_end_match(step_t *step, phase_t phase, const char *text);

bool phase_seat_is_ready(const match_t *match, unsigned seat);

/* Whether everybody may know who has submitted and who is ready (K, Y9). */
bool phase_shows_progress(const match_t *match);

/* Whether the phase may close before its deadline. */
bool phase_is_complete(const match_t *match);

/* Whether a player is ready after a submission (G3). */
bool phase_ready_after(const step_t *step, bool wait);

/* Sets the acting seat's two flags. Everybody hears of a change that they can see; otherwise the
 * seat alone gets an event of this kind and text. */
void phase_set_progress(step_t *step, bool submitted, bool ready, const char *kind,
                        const char *text);

MUST_CHECK status_t apply_closed(step_t *step);
MUST_CHECK status_t apply_close_phase(step_t *step);
MUST_CHECK status_t apply_set_ready(step_t *step);
