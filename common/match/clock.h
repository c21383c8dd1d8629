/* A match's deadlines: the phase's, and one for each seat where a game gives it its own. All of
 * them stand still in a pause, and get the time of an outage back.
 *
 * An entry may be earlier than the one before it, as the store's clock can be set back. Nothing
 * here may assume that time only rises. */
#pragma once

#include "common/match/match.h"

/* The year 10000. No time in a match is later, which keeps all sums far from overflow. */
#define TIME_MAX_MS INT64_C(253402300799999)

/* The length that the settings give a phase. */
uint32_t clock_phase_seconds(const match_t *match, const phase_t *phase);

/* The time on the phase's clock, which stands still in a pause. */
static inline int64_t clock_now_ms(const match_t *match) {
    return match->paused_ms ? match->paused_ms : match->now_ms;
}

/* Sets the phase's deadline. One that is now far enough away gets another reminder. */
void clock_set_deadline(match_t *match, int64_t deadline_ms);

/* Gives a seat this long to act. Its timed commands are late after that, and the game's `time_out`
 * hook runs. Opening a phase stops every seat's clock. */
void clock_start_seat(match_t *match, unsigned seat, int64_t duration_ms);
void clock_stop_seat(match_t *match, unsigned seat);

/* Moves every deadline that had not passed at `from_ms` by `lost_ms`. */
void clock_give_back(match_t *match, int64_t from_ms, int64_t lost_ms);

/* Moves every time of the open phase along with the store's clock, which has jumped by `by_ms`. */
void clock_step(match_t *match, int64_t by_ms);

/* The deadline that holds for a seat, or for NOBODY the phase's; 0 while paused and at the end. */
int64_t clock_deadline_ms(const match_t *match, unsigned seat);

/* For admission: whether a client's call was on its way before this time of the store's clock, at
 * which the step rose. That is an estimate, which can be wrong just after the clock is set back. So
 * a call that names the present step is taken at its word. */
bool clock_call_predates(const command_t *command, int64_t time_ms);

/* The seat whose own deadline comes first and before the phase's, or else the one whose turn it is;
 * NOBODY if there is none. */
unsigned clock_next_seat(const match_t *match);

/* When this phase's reminder is due; 0 if it has none, or has had it. It depends on nothing secret,
 * since a webhook tells of it. */
int64_t clock_reminder_ms(const match_t *match);

/* The part of an outage that came after the clock last started, and before the phase's deadline
 * would have passed anyway. */
int64_t clock_lost_ms(const match_t *match, int64_t from_ms, int64_t to_ms);

/* Whether a set start time stands after an outage or a step of the clock that ended at
 * `resumed_ms`. It moves only if it went by meanwhile, while seats could still have been taken. */
bool clock_keeps_start(const match_t *match, int64_t resumed_ms);
