/* Rule G6: deadlines that fall on a time of day in a named zone.
 *
 * Zones' rules change, so a deadline is worked out only once, for a new entry, and is kept in it.
 * A replay calls nothing here. */
#pragma once

#include "common/base/calendar.h"
#include "common/match/command.h"

typedef Hap__V1__Schedule schedule_t;

/* The time zones that a program knows. This folder does no I/O, so its caller lends them. */
struct zones {
    /* The zone of this name, in the arena; NULL if there is none. The name may be any text. */
    const void *(*open)(const char *name, arena_t *arena);
    zone_offset_fn *offset_at;
    /* For a name that is no zone's: the one that was probably meant, or NULL. */
    const char *(*nearest)(const char *name, arena_t *arena);
};

/* Checks a request's schedule, and replaces it with a copy in the usual spelling. */
MUST_CHECK status_t schedule_admit(schedule_t **schedule, const match_call_t *call,
                                   problem_t *problem);

/* The deadline of a phase that opens at `now_ms`; 0 if the zone is no longer known. */
int64_t schedule_deadline_ms(const schedule_t *schedule, const zones_t *zones, int64_t now_ms,
                             arena_t *arena);
