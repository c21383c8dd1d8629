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

/* The number of the viewer's last event. */
uint32_t event_last_seq(const match_t *match, const viewer_t *viewer);

/* The event's number for this viewer, or 0 if it is not theirs. But for `seq`, a new event is the
 * same for all who get it. One from the past must go through event_for_viewer(). */
uint32_t event_seq(const match_event_t *event, const viewer_t *viewer);

/* A copy with that number, or NULL. What was private to a former player of the viewer's seat is
 * withheld, so `present` is the match as it is now, and not a replay of it. */
Hap__V1__Event *event_for_viewer(const match_t *present, const match_event_t *event,
                                 const viewer_t *viewer, arena_t *arena);
