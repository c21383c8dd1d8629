/* Numbering events, and building them when somebody listens. */
#pragma once

#include "common/match/state.h"

/* Gives everybody in `audience` one event, whose text is the name of `seat` (unless that is NOBODY)
 * and then `text`. `kind` must be a constant, and `text` a constant or in the arena. Returns the
 * event for the caller to complete, or NULL if events are not wanted. */
Hap__V1__Event *event_tell(step_t *step, audience_t audience, const char *kind, unsigned seat,
                           const char *text);

/* Formats in the arena, or does nothing and returns "" if events are not wanted. */
#define EVENT_TEXT(step, ...)                                                                      \
    ((step)->effects->wants_events ? arena_printf((step)->arena, __VA_ARGS__) : "")

/* Such as "90 seconds" or "12 hours". */
word_t duration_text(int64_t seconds);
