/* Who sits where: filling the seats, starting, and changing a seat's player (G1, G4, Y3). */
#pragma once

#include "common/match/state.h"

/* Checks the seats of a new match and sets them. */
MUST_CHECK status_t seats_create(step_t *step, const Hap__V1__CreateMatchRequest *request);

/* Finds a player by name. The problem begins with `field`, and lists the names. */
MUST_CHECK status_t seats_find(const match_t *match, const char *field, const char *name,
                               unsigned *seat, problem_t *problem);

unsigned seats_free(const match_t *match);
unsigned seats_unclaimed(const match_t *match);

/* Drops the free seats, of which enough must be filled, and opens the game's first phase. */
void seats_start(step_t *step);

/* Reads a `fillWith`; FILL_NEVER if it is empty. */
MUST_CHECK status_t seats_read_fill(const char *text, fill_t *fill, problem_t *problem);

/* Starts at the host's word, with free seats. */
MUST_CHECK status_t seats_start_early(step_t *step, fill_t fill);

/* The open phase has run out: starts if the settings and the seats allow, or else aborts. */
void seats_expire(step_t *step);

/* After a round: counts it as missed or not, and gives the seat to a bot if the setting says so. */
void seats_count_round(step_t *step, unsigned index, bool missed);

MUST_CHECK status_t apply_claim_seat(step_t *step);
MUST_CHECK status_t apply_join_match(step_t *step);
MUST_CHECK status_t apply_leave_match(step_t *step);
MUST_CHECK status_t apply_start_match(step_t *step);
MUST_CHECK status_t apply_resign(step_t *step);
MUST_CHECK status_t apply_note_rematch(step_t *step);
MUST_CHECK status_t apply_replace_player(step_t *step);
