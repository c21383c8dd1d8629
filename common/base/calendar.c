#include "common/base/calendar.h"

int64_t calendar_day(int year, int month, int day_of_month) {
    /* Years are counted from March, which puts the leap day last. */
    enum { DAYS_UNTIL_1970 = 719468 };
    int64_t years = month > 2 ? year : year - 1;
    int months = month > 2 ? month - 3 : month + 9;
    int64_t leap_days = years / 4 - years / 100 + years / 400;
    return years * 365 + leap_days + (months * 153 + 2) / 5 + day_of_month - 1 - DAYS_UNTIL_1970;
}

bool calendar_has_date(int year, int month, int day_of_month) {
    return year >= 1 && month >= 1 && month <= 12 && day_of_month >= 1 &&
           calendar_day(year, month, day_of_month) < calendar_day(year, month + 1, 1);
}

int calendar_weekday(int64_t day) {
    enum { THURSDAY = 4 }; /* Day 0. */
    return (int)((day % DAYS_IN_WEEK + DAYS_IN_WEEK + THURSDAY) % DAYS_IN_WEEK);
}

int64_t calendar_instant(zone_offset_fn *offset_at, const void *zone, int64_t local) {
    /* No zone is a whole day from UTC, so these two lie on either side of any change nearby. */
    int32_t before = offset_at(zone, local - SECONDS_IN_DAY);
    int32_t after = offset_at(zone, local + SECONDS_IN_DAY);
    bool comes_before = offset_at(zone, local - before) == before;
    bool comes_after = offset_at(zone, local - after) == after;
    return local - (comes_after && !comes_before ? after : before);
}
