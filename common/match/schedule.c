#include "common/match/schedule.h"

#include <ctype.h>

#include "common/base/message.h"
#include "common/match/limits.h"
#include "common/match/match.h"

enum { EVERY_WEEKDAY = (1 << DAYS_IN_WEEK) - 1 };

static const char *const WEEKDAYS[DAYS_IN_WEEK] = {"sunday",   "monday", "tuesday", "wednesday",
                                                   "thursday", "friday", "saturday"};

/* A schedule as it has been read. */
typedef struct {
    int minute_of_day;
    int64_t first_day;
    unsigned skipped_weekdays; /* A bit for each. */
    size_t skipped_count;
    int64_t skipped_days[SKIP_DAYS_MAX];
} days_t;

/* Takes a number of `min` to `max` digits and the character that must follow it. */
static bool take_number(const char **at, int min, int max, char follower, int *number) {
    int digits = 0;
    for (*number = 0; digits < max && isdigit((unsigned char)**at); digits++)
        *number = *number * 10 + (*(*at)++ - '0');
    return digits >= min && *(*at)++ == follower;
}

static bool read_time(const char *text, int *minute_of_day) {
    word_t word = notation_word(text);
    const char *at = word.text;
    int hour = 0, minute = 0;
    if (!take_number(&at, 1, 2, ':', &hour) || !take_number(&at, 2, 2, '\0', &minute)) return false;
    *minute_of_day = hour * 60 + minute;
    return hour < 24 && minute < 60;
}

static bool read_date(const char *text, int64_t *day) {
    word_t word = notation_word(text);
    const char *at = word.text;
    int year = 0, month = 0, day_of_month = 0;
    if (!take_number(&at, 4, 4, '-', &year) || !take_number(&at, 2, 2, '-', &month) ||
        !take_number(&at, 2, 2, '\0', &day_of_month) ||
        !calendar_has_date(year, month, day_of_month))
        return false;
    *day = calendar_day(year, month, day_of_month);
    return true;
}

/* Three letters are enough. Returns -1 for any other text. */
static int read_weekday(const char *text) {
    word_t word = notation_word(text);
    size_t length = strlen(word.text);
    for (int weekday = 0; length >= 3 && weekday < DAYS_IN_WEEK; weekday++)
        if (strncmp(WEEKDAYS[weekday], word.text, length) == 0) return weekday;
    return -1;
}

static status_t read_days(const schedule_t *schedule, arena_t *arena, days_t *days,
                          problem_t *problem) {
    *days = (days_t){0};
    if (!read_time(schedule->at, &days->minute_of_day))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SCHEDULE_BAD_TIME,
                      .field = "schedule.at", .text = excerpt(schedule->at, 40).text);
    if (!notation_is_blank(schedule->first_day) &&
        !read_date(schedule->first_day, &days->first_day))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SCHEDULE_BAD_DATE,
                      .field = "schedule.firstDay", .text = excerpt(schedule->first_day, 40).text);
    if (schedule->n_skip_days > SKIP_DAYS_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SCHEDULE_TOO_MANY_DAYS,
                      .field = "schedule.skipDays", .max = SKIP_DAYS_MAX);
    for (size_t i = 0; i < schedule->n_skip_days; i++) {
        const char *text = schedule->skip_days[i];
        int weekday = read_weekday(text);
        if (weekday >= 0)
            days->skipped_weekdays |= 1U << weekday;
        else if (!read_date(text, &days->skipped_days[days->skipped_count++]))
            return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SCHEDULE_BAD_DAY,
                          .field = arena_printf(arena, "schedule.skipDays[%zu]", i),
                          .text = excerpt(text, 40).text);
    }
    if (days->skipped_weekdays != EVERY_WEEKDAY) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SCHEDULE_NO_DAY_LEFT,
                  .field = "schedule.skipDays");
}

static status_t admit_zone(const char *name, const match_call_t *call, problem_t *problem) {
    const zones_t *zones = call->zones;
    const char *field = "schedule.zone";
    if (!zones || !zones->open("UTC", call->arena))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_SCHEDULE_NO_ZONE_DATA);
    if (notation_is_blank(name))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SCHEDULE_NO_ZONE, .field = field);
    if (zones->open(name, call->arena)) return STATUS_OK;
    const char *nearest = zones->nearest(name, call->arena);
    return REFUSE(problem, STATUS_INVALID_ARGUMENT,
                  nearest ? KEY_SCHEDULE_BAD_ZONE_NEAR : KEY_SCHEDULE_BAD_ZONE, .field = field,
                  .text = excerpt(name, 40).text, .value = (char *)nearest);
}

status_t schedule_admit(schedule_t **schedule, const match_call_t *call, problem_t *problem) {
    const schedule_t *given = *schedule;
    arena_t *arena = call->arena;
    days_t days;
    TRY(read_days(given, arena, &days, problem));
    TRY(admit_zone(given->zone, call, problem));
    if (days.first_day > call->now_ms / SECOND_MS / SECONDS_IN_DAY + FIRST_DAY_AHEAD_DAYS_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SCHEDULE_TOO_FAR,
                      .field = "schedule.firstDay", .max = FIRST_DAY_AHEAD_DAYS_MAX);

    schedule_t *tidy = *schedule = MESSAGE_NEW(arena, hap__v1__schedule);
    tidy->at = arena_printf(arena, "%02d:%02d", days.minute_of_day / 60, days.minute_of_day % 60);
    tidy->zone = given->zone;
    tidy->first_day = arena_string(arena, notation_word(given->first_day).text);
    for (size_t i = 0; i < given->n_skip_days; i++) {
        const char *text = given->skip_days[i];
        int weekday = read_weekday(text);
        ARENA_PUSH(arena, tidy, skip_days,
                   arena_string(arena, weekday < 0 ? notation_word(text).text : WEEKDAYS[weekday]));
    }
    return STATUS_OK;
}

static bool is_skipped(const days_t *days, int64_t day) {
    for (size_t i = 0; i < days->skipped_count; i++)
        if (days->skipped_days[i] == day) return true;
    return days->skipped_weekdays >> calendar_weekday(day) & 1;
}

int64_t schedule_deadline_ms(const schedule_t *schedule, const zones_t *zones, int64_t now_ms,
                             arena_t *arena) {
    days_t days;
    const void *zone = zones->open(schedule->zone, arena);
    if (!zone || read_days(schedule, arena, &days, NULL) != STATUS_OK) return 0;
    int64_t earliest_ms = now_ms + (int64_t)SCHEDULE_NOTICE_SECONDS * SECOND_MS;
    /* West of Greenwich it may still be yesterday. The search ends, as some weekday is left. */
    int64_t day = now_ms / SECOND_MS / SECONDS_IN_DAY - 1;
    for (day = day > days.first_day ? day : days.first_day;; day++) {
        if (is_skipped(&days, day)) continue;
        int64_t local = day * SECONDS_IN_DAY + (int64_t)days.minute_of_day * 60;
        int64_t deadline_ms = calendar_instant(zones->offset_at, zone, local) * SECOND_MS;
        if (deadline_ms >= earliest_ms) return deadline_ms;
    }
}
