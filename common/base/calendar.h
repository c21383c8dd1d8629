/* Days and times of day. A day is a count of days since 1970-01-01, and a local time is a count of
 * seconds since that day began on some zone's clocks. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SECONDS_IN_DAY = 24 * 3600, DAYS_IN_WEEK = 7 };

/* The day of a date from the year 1 on. Month 13 is January of the next year. */
int64_t calendar_day(int year, int month, int day_of_month);

/* Whether the month exists, and has that many days. */
bool calendar_has_date(int year, int month, int day_of_month);

/* From 0 for Sunday to 6. */
int calendar_weekday(int64_t day);

/* How many seconds a zone's clocks are ahead of UTC at an instant, in seconds since 1970. */
typedef int32_t zone_offset_fn(const void *zone, int64_t instant);

/* The instant at which a zone's clocks show a local time. A time that they skip moves forward by
 * the gap, and of a time that they repeat this is the first (G6). */
int64_t calendar_instant(zone_offset_fn *offset_at, const void *zone, int64_t local);
