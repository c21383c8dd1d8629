/* Moving, stopping and watching a phase's deadline (G4, Y7). */
#pragma once

#include "common/match/state.h"

/* When this phase's reminder is due; 0 if it has none, or has had it. It depends on nothing secret,
 * since a webhook tells of it. */
int64_t clock_reminder_ms(const match_t *match);

/* When a paused match resumes by itself. */
int64_t clock_pause_end_ms(const match_t *match);

/* The deadline as shown: 0 while paused and at the end. */
int64_t clock_deadline_ms(const match_t *match);

MUST_CHECK status_t apply_extend_phase(step_t *step);
MUST_CHECK status_t apply_request_extension(step_t *step);
MUST_CHECK status_t apply_pause_match(step_t *step);
MUST_CHECK status_t apply_resume_match(step_t *step);
MUST_CHECK status_t apply_abort_match(step_t *step);
MUST_CHECK status_t apply_outage(step_t *step);
MUST_CHECK status_t apply_reminded(step_t *step);
