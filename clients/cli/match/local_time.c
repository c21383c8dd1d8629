#include "clients/cli/match/local_time.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "clients/cli/mail/scan.h"
#include "clients/cli/mail/stamp.h"
#include "common/base/calendar.h"
#include "common/match/match.h"

enum { NO_WEEKDAY = -1 };

static struct tm local_parts(int64_t instant) {
    struct tm parts = {0};
    localtime_r(&(time_t){instant}, &parts);
    return parts;
}

/* A zone_offset_fn for a stamp: its own zone if it names one, or else the reader's. */
static int32_t offset_of_stamp(const void *zone, int64_t instant) {
    const stamp_t *stamp = zone;
    return stamp->has_zone ? stamp->zone_minutes * 60 : (int32_t)local_parts(instant).tm_gmtoff;
}

static int64_t day_at(const stamp_t *stamp, int64_t instant) {
    return (instant + offset_of_stamp(stamp, instant)) / SECONDS_IN_DAY;
}

char *local_time_text(arena_t *arena, int64_t time_ms, int64_t now_ms) {
    enum { SECONDS_SHOWN_WITHIN_MS = 10 * 60 * SECOND_MS };
    struct tm parts = local_parts(time_ms / SECOND_MS), now = local_parts(now_ms / SECOND_MS);
    char day[32] = "", clock[32] = "";
    if (parts.tm_yday != now.tm_yday || parts.tm_year != now.tm_year)
        strftime(day, sizeof day, "%a %F ", &parts);
    bool needs_seconds = parts.tm_sec && time_ms - now_ms < SECONDS_SHOWN_WITHIN_MS;
    strftime(clock, sizeof clock, needs_seconds ? "%T %Z" : "%R %Z", &parts);
    return arena_printf(arena, "%s%s", day, clock);
}

/* Takes such as `Fri`, `friday` or `Fridays`. */
static int scan_weekday(const char **at) {
    struct tm parts = {0};
    const char *end = strptime(*at, "%a", &parts);
    if (end && *end == 's') end++;
    if (!end || is_letter(*end)) return NO_WEEKDAY;
    *at = end;
    return parts.tm_wday;
}

/* Returns false for a date that does not exist, or that has two readings, as 3/1 does. */
static bool day_of_date(date_t date, int64_t today, int64_t *day) {
    *day = date.kind == DATE_YESTERDAY ? today - 1 : today;
    if (date.kind != DATE_KNOWN && date.kind != DATE_UNORDERED) return true;
    if (date.kind == DATE_UNORDERED && date.month > 12)
        date = (date_t){DATE_KNOWN, date.year, date.day, date.month};
    if (date.kind == DATE_UNORDERED && date.day <= 12 && date.day != date.month) return false;
    if (!date.year) {
        date.year = gmtime_r(&(time_t){today * SECONDS_IN_DAY}, &(struct tm){0})->tm_year + 1900;
        date.year += calendar_day(date.year, date.month, date.day) < today;
    }
    *day = calendar_day(date.year, date.month, date.day);
    return calendar_has_date(date.year, date.month, date.day);
}

status_t local_time_parse(const char *text, int64_t now_ms, int64_t *time_ms, problem_t *problem) {
    const char *at = text;
    bool is_tomorrow = scan_word(&at, "tomorrow");
    int weekday = is_tomorrow ? NO_WEEKDAY : scan_weekday(&at);
    scan_any(&at, " ,");
    stamp_t stamp;
    if (!stamp_scan_loosely(&at, &stamp) || *at || (is_tomorrow && stamp.date.kind)) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "\"%s\" is no time. Write it as 21:00, 9pm, friday 21:00 or "
                           "2027-01-04 21:00.",
                           excerpt(text, 40).text);
    }
    int64_t now = now_ms / SECOND_MS, day = 0;
    if (!day_of_date(stamp.date, day_at(&stamp, now) + is_tomorrow, &day) ||
        (stamp.date.kind && weekday != NO_WEEKDAY && weekday != calendar_weekday(day))) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "\"%s\" could be two days, or none. Write the year, the month and the "
                           "day, as in 2027-01-04 21:00.",
                           excerpt(text, 40).text);
    }
    for (;; day++) {
        int64_t local = day * SECONDS_IN_DAY + stamp.clock_ms / SECOND_MS;
        *time_ms = calendar_instant(offset_of_stamp, &stamp, local) * SECOND_MS;
        bool fits = weekday == NO_WEEKDAY || weekday == calendar_weekday(day);
        if (stamp.date.kind || (fits && *time_ms > now_ms)) return STATUS_OK;
    }
}

char *local_zone_name(arena_t *arena) {
    static const char FOLDER[] = "zoneinfo/";
    const char *set = getenv("TZ");
    char link[256] = "";
    if (!set && readlink("/etc/localtime", link, sizeof link - 1) < 0) return "";
    const char *name = set ? set + (*set == ':') : link;
    const char *folder = strstr(name, FOLDER);
    return arena_string(arena, folder ? folder + strlen(FOLDER) : name);
}

const char *spell_time_of_day(arena_t *arena, const char *text) {
    word_t word = notation_word(text);
    const char *at = word.text;
    stamp_t stamp;
    if (!stamp_scan_loosely(&at, &stamp) || *at || stamp.date.kind || stamp.has_zone) return NULL;
    int seconds = (int)(stamp.clock_ms / SECOND_MS);
    if (seconds % 60 || seconds >= SECONDS_IN_DAY) return NULL;
    return arena_printf(arena, "%02d:%02d", seconds / 3600, seconds / 60 % 60);
}

const char *spell_day(arena_t *arena, const char *text) {
    word_t word = notation_word(text), spelt = {0};
    const char *at = word.text;
    int weekday = scan_weekday(&at);
    if (weekday != NO_WEEKDAY) {
        if (*at) return NULL; /* In a list, `sunday 2027-01-18` is two days. */
        strftime(spelt.text, sizeof spelt.text, "%A", &(struct tm){.tm_wday = weekday});
        return arena_string(arena, notation_word(spelt.text).text);
    }
    date_t date = {DATE_TODAY};
    bool is_tomorrow = scan_word(&at, "tomorrow");
    int64_t today = day_at(&(stamp_t){0}, time(NULL)), day = 0;
    if (!(is_tomorrow || date_scan(&at, &date)) || *at ||
        !day_of_date(date, today + is_tomorrow, &day))
        return NULL;
    strftime(spelt.text, sizeof spelt.text, "%F",
             gmtime_r(&(time_t){day * SECONDS_IN_DAY}, &(struct tm){0}));
    return arena_string(arena, spelt.text);
}
