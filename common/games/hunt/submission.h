/* A seat's picks, start or order, as somebody other than its player gets to see it. */
#pragma once

#include "common/games/hunt/state.h"
#include "common/match/phase.h"

/* In a scenario's form, but without `player`; NULL if the seat has submitted nothing. */
Hap__V1__Order *submission_message(const phase_t *phase, const hunt_t *game,
                                   const submissions_t *submitted, unsigned seat, arena_t *arena);

/* Appends each field that is set, as its name and its value. */
void submission_append(const Hap__V1__Order *order, buffer_t *out);

/* Follows every change to a seat's submission: sets the seat's progress, and tells a host who sees
 * all what the submission is now. */
void submission_changed(match_t *match, effects_t *effects, unsigned seat, progress_t progress);
