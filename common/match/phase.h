/* Opening phases, and who is ready for one to close. */
#pragma once

#include "common/match/match.h"

/* A phrase such as "round 3" or "the pregame", which lasts until the end of the block. */
#define PHASE_LABEL(phase, number)                                                                 \
    PHRASE((phase)->label, .round = (phase)->is_numbered ? (number) : 0)

/* The same in English, for plain text. */
char *phase_text(const phase_t *phase, uint32_t round, arena_t *arena);

/* FAILED_PRECONDITION unless the match is in this phase and round. */
MUST_CHECK status_t phase_expect(const match_t *match, const phase_t *phase, uint32_t round,
                                 problem_t *problem);

/* The same for a request in which the phase, or both, may be left out. */
MUST_CHECK status_t phase_expect_named(const match_t *match, const char *name, uint32_t round,
                                       problem_t *problem);

/* Starts the phase's clock, resets every seat's progress and quotas, and tells everybody. */
void phase_open(match_t *match, effects_t *effects, const phase_t *phase, uint32_t round);

/* Ends the match in PHASE_FINISHED or PHASE_ABORTED, and tells everybody with this phrase. */
void phase_end_match(match_t *match, effects_t *effects, const phase_t *phase, phrase_key_t key,
                     params_t *params);

/* How many rounds are played in the open phase. */
static inline unsigned phase_round_count(const match_t *match) {
    return match->phase->round_count ? match->phase->round_count(match) : 1;
}

/* The phase under which the record files what this one closes. */
static inline const phase_t *phase_in_record(const phase_t *phase) {
    return phase->holds ? phase->holds : phase;
}

/* How many rounds the last close with a report ended. */
static inline unsigned phase_reported_count(const match_t *match) {
    return match->reported_earlier + 1U;
}

/* A shallow copy of the match whose `reported_round` is one of those rounds, counted from 0. It is
 * only for reading, and only until the next entry. */
const match_t *phase_reported_at(const match_t *match, unsigned index, arena_t *arena);

bool phase_seat_is_ready(const match_t *match, unsigned seat);

/* Whether the phase may close before its deadline. */
bool phase_is_complete(const match_t *match);

/* Whether a player is ready after a submission, in which they may have asked to `wait` (G3). One
 * for whom the host submits may not be there to say so, and counts as ready at either pace. */
bool phase_ready_after(const match_t *match, const command_t *command, bool wait);

typedef struct {
    bool submitted;
    bool ready;
    /* The event that the seat alone gets if nobody else can see a change. */
    const char *kind;
    phrase_key_t key;
} progress_t;

/* Sets a seat's two flags, and tells those who can see the change. */
void phase_set_progress(match_t *match, effects_t *effects, unsigned seat, progress_t progress);
