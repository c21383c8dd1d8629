/* Who hears a message, or anything else that a player says. */
#pragma once

#include "common/match/match.h"

/* Finds a player, other than the speaker, by the name in a request's field. */
MUST_CHECK status_t talk_find_other(const match_t *match, unsigned speaker, const char *field,
                                    const char *name, unsigned *seat, problem_t *problem);

/* Gives an event to the speaker and the player `to`, or with NOBODY to everybody. Either way, those
 * who have muted the speaker do not get it. Returns as event_add() does. */
Hap__V1__Event *talk_send(match_t *match, effects_t *effects, unsigned speaker, unsigned to,
                          const char *kind, phrase_key_t key, params_t *params);
