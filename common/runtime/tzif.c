#include "common/runtime/tzif.h"

#include <ctype.h>
#include <string.h>

#include "common/base/calendar.h"

enum { HEADER_SIZE = 44, COUNTS_AT = 20, TYPE_SIZE = 6, HOUR_SECONDS = 3600, LAST_WEEK = 5 };

/* When the clocks change each year: on a weekday in some week of a month or, if `month` is 0, on a
 * day of the year. */
typedef struct {
    int month, week, day;
    bool skips_leap_day;
    int32_t seconds; /* After midnight, on the clocks as they are before the change. */
} yearly_change_t;

struct tzif {
    const uint8_t *times, *type_indexes, *types;
    size_t time_count, type_count;
    /* The rule on the file's last line, which holds after the last listed time. */
    bool has_rule, has_summer;
    int32_t standard_offset, summer_offset;
    yearly_change_t to_summer, to_standard;
};

static uint32_t read_32(const uint8_t *at) {
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

static int64_t listed_time(const tzif_t *zone, size_t index) {
    const uint8_t *at = zone->times + 8 * index;
    return (int64_t)((uint64_t)read_32(at) << 32 | read_32(at + 4));
}

static int32_t type_offset(const tzif_t *zone, size_t type) {
    return (int32_t)read_32(zone->types + TYPE_SIZE * type);
}

/* Takes a header and its data, whose times have `time_size` bytes, off the front of `rest`. */
static bool take_block(bytes_t *rest, size_t time_size, tzif_t *zone) {
    enum { UT_FLAGS, STANDARD_FLAGS, LEAPS, TIMES, TYPES, CHARACTERS, COUNTS };
    if (rest->size < HEADER_SIZE || memcmp(rest->data, "TZif", 4) != 0) return false;
    uint64_t count[COUNTS];
    for (size_t i = 0; i < COUNTS; i++) count[i] = read_32(rest->data + COUNTS_AT + 4 * i);
    uint64_t size = HEADER_SIZE + count[TIMES] * (time_size + 1) + count[TYPES] * TYPE_SIZE +
                    count[CHARACTERS] + count[LEAPS] * (time_size + 4) + count[STANDARD_FLAGS] +
                    count[UT_FLAGS];
    if (size > rest->size || count[TYPES] == 0) return false;
    zone->time_count = count[TIMES];
    zone->type_count = count[TYPES];
    zone->times = rest->data + HEADER_SIZE;
    zone->type_indexes = zone->times + zone->time_count * time_size;
    zone->types = zone->type_indexes + zone->time_count;
    *rest = (bytes_t){rest->data + size, rest->size - size};
    return true;
}

/* The rule is written as POSIX's TZ is, such as `EST5EDT,M3.2.0,M11.1.0`. */

static bool take(const char **at, char mark) {
    if (**at != mark) return false;
    ++*at;
    return true;
}

static bool take_number(const char **at, int min, int max, int *number) {
    if (!isdigit((unsigned char)**at)) return false;
    for (*number = 0; isdigit((unsigned char)**at) && *number <= max; ++*at)
        *number = *number * 10 + (**at - '0');
    return *number >= min && *number <= max;
}

static bool take_abbreviation(const char **at) {
    const char *start = *at;
    if (take(at, '<')) {
        *at += strcspn(*at, ">");
        return take(at, '>');
    }
    while (isalpha((unsigned char)**at)) ++*at;
    return *at > start;
}

static bool take_seconds(const char **at, int hours_max, int32_t *seconds) {
    int sign = take(at, '-') ? -1 : 1, hours = 0, minutes = 0, rest = 0;
    take(at, '+');
    if (!take_number(at, 0, hours_max, &hours) ||
        (take(at, ':') && !take_number(at, 0, 59, &minutes)) ||
        (take(at, ':') && !take_number(at, 0, 59, &rest)))
        return false;
    *seconds = sign * (hours * HOUR_SECONDS + minutes * 60 + rest);
    return true;
}

/* A rule counts its offsets towards the west. */
static bool take_offset(const char **at, int32_t *offset) {
    if (!take_seconds(at, 23, offset)) return false;
    *offset = -*offset;
    return true;
}

static bool take_change(const char **at, yearly_change_t *change) {
    if (!take(at, ',')) return false;
    change->seconds = 2 * HOUR_SECONDS;
    change->skips_leap_day = take(at, 'J');
    bool has_day = take(at, 'M') ? take_number(at, 1, 12, &change->month) && take(at, '.') &&
                                       take_number(at, 1, LAST_WEEK, &change->week) &&
                                       take(at, '.') && take_number(at, 0, 6, &change->day)
                                 : take_number(at, 0, 365, &change->day);
    return has_day && (!take(at, '/') || take_seconds(at, 167, &change->seconds));
}

static bool read_rule(const char *at, tzif_t *zone) {
    if (!take(&at, '\n')) return false;
    zone->has_rule = take_abbreviation(&at);
    if (zone->has_rule && !take_offset(&at, &zone->standard_offset)) return false;
    zone->has_summer = take_abbreviation(&at);
    if (zone->has_summer) {
        zone->summer_offset = zone->standard_offset + HOUR_SECONDS;
        if (*at != ',' && !take_offset(&at, &zone->summer_offset)) return false;
        if (!take_change(&at, &zone->to_summer) || !take_change(&at, &zone->to_standard))
            return false;
    }
    return *at == '\n';
}

const tzif_t *tzif_parse(bytes_t file, arena_t *arena) {
    tzif_t *zone = ARENA_ARRAY(arena, tzif_t, 1);
    /* The first block is for old readers, and the second says the same with longer times. */
    if (!take_block(&file, 4, zone) || !take_block(&file, 8, zone)) return NULL;
    for (size_t i = 0; i < zone->time_count; i++)
        if (zone->type_indexes[i] >= zone->type_count) return NULL;
    for (size_t type = 0; type < zone->type_count; type++)
        if (type_offset(zone, type) <= -SECONDS_IN_DAY || type_offset(zone, type) >= SECONDS_IN_DAY)
            return NULL;
    const char *rule = arena_printf(arena, "%.*s", (int)file.size, (const char *)file.data);
    return read_rule(rule, zone) ? zone : NULL;
}

static int64_t day_of_change(const yearly_change_t *change, int year) {
    enum { FIRST_OF_MARCH = 60 };
    if (change->skips_leap_day)
        return change->day < FIRST_OF_MARCH
                   ? calendar_day(year, 1, change->day)
                   : calendar_day(year, 3, 1) + change->day - FIRST_OF_MARCH;
    if (!change->month) return calendar_day(year, 1, 1) + change->day;
    int64_t day = calendar_day(year, change->month, 1);
    day += (change->day - calendar_weekday(day) + DAYS_IN_WEEK) % DAYS_IN_WEEK;
    day += (int64_t)(change->week - 1) * DAYS_IN_WEEK;
    return day < calendar_day(year, change->month + 1, 1) ? day : day - DAYS_IN_WEEK;
}

/* The last time, up to `instant`, that the clocks made this change from `offset`. */
static int64_t last_change(const yearly_change_t *change, int32_t offset, int64_t instant) {
    enum { MEAN_YEAR_SECONDS = 31556952 };
    for (int year = 1971 + (int)(instant / MEAN_YEAR_SECONDS);; year--) {
        int64_t time = day_of_change(change, year) * SECONDS_IN_DAY + change->seconds - offset;
        if (time <= instant) return time;
    }
}

int32_t tzif_offset(const void *tzif, int64_t instant) {
    const tzif_t *zone = tzif;
    size_t passed = zone->time_count;
    while (passed > 0 && listed_time(zone, passed - 1) > instant) passed--;
    if (passed < zone->time_count || !zone->has_rule)
        return type_offset(zone, passed ? zone->type_indexes[passed - 1] : 0);
    bool is_summer =
        zone->has_summer && last_change(&zone->to_summer, zone->standard_offset, instant) >=
                                last_change(&zone->to_standard, zone->summer_offset, instant);
    return is_summer ? zone->summer_offset : zone->standard_offset;
}
