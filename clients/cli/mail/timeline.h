/* Works out which moment a stamp means, where it leaves out the date, AM or PM, or the zone. The
 * moments of one file can be compared with each other, and mean nothing outside it. */
#pragma once

#include "clients/cli/mail/mail.h"

#define MINUTE_MS INT64_C(60000)
#define HOUR_MS (60 * MINUTE_MS)
#define DAY_MS (24 * HOUR_MS)

/* In days since 1970. */
static inline int64_t timeline_day(int64_t time_ms) {
    return time_ms / DAY_MS - (time_ms % DAY_MS < 0);
}

/* What the stamps of a file, taken together, show about each of them. */
typedef struct {
    bool is_day_first;
    int year;
    int64_t today;    /* In days since 1970. */
    int zone_minutes; /* Of a stamp that names no zone. */
    bool mail_has_24_hours, host_has_24_hours;
} timeline_t;

/* Looks at every message's stamp, and every round's start and deadline. */
MUST_CHECK status_t timeline_init(timeline_t *timeline, mail_t *mail, problem_t *problem);

/* The stamp as it stands. Without a date, it is on the first day of 1970. */
int64_t timeline_literal(const timeline_t *timeline, const stamp_t *stamp);

/* The moment of a stamp that is expected from `from_ms` to `to_ms`. It is taken as it stands, on
 * the day of `from_ms`, unless another day or half of the day would put it close to that time. */
int64_t timeline_near(const timeline_t *timeline, const stamp_t *stamp, bool has_24_hours,
                      int64_t from_ms, int64_t to_ms);
