/* Each viewer's events: numbering them, and building them when somebody listens.
 *
 * Whenever a viewer's view changes, that viewer must get an event. Watch relies on it. */
#pragma once

#include "common/match/match.h"

/* Gives everybody in `audience` one event. `kind` must be a constant. Unless `seat` is NOBODY, its
 * name becomes the event's `player`, and the phrase's. Returns the event for the caller to
 * complete, or NULL if events are not wanted. */
Hap__V1__Event *event_add(match_t *match, effects_t *effects, audience_t audience, const char *kind,
                          unsigned seat, phrase_key_t key, params_t *params);
#define EVENT(match, effects, audience, kind, seat, key, ...)                                      \
    event_add(match, effects, audience, kind, seat, key, PARAMS(__VA_ARGS__))

/* The same for an event that tells of the phase's deadline, which must have been set by now. */
void event_add_deadline(const match_t *match, effects_t *effects, Hap__V1__Event *event);
#define DEADLINE_EVENT(match, effects, ...)                                                        \
    event_add_deadline(match, effects, EVENT(match, effects, __VA_ARGS__))

/* The number and the time of the viewer's last event. */
uint32_t event_last_seq(const match_t *match, const viewer_t *viewer);
int64_t event_last_ms(const match_t *match, const viewer_t *viewer);

/* For an event of a seat's former player. A substitute takes over the seat's game, but not that
 * player's private messages, mutes and silences. */
void event_withhold_if_personal(Hap__V1__Event *event, arena_t *arena);
