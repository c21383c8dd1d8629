#include "clients/cli/mail/timeline.h"

#include <time.h>

#include "clients/cli/mail/scan.h"

/* How close another day, or the other half of the day, must bring a stamp. */
#define OTHER_DAY_WITHIN_MS (6 * HOUR_MS)
#define OTHER_HALF_WITHIN_MS (2 * HOUR_MS)

enum { ANY_LEAP_YEAR = 2024 };

/* The messages' stamps come first, then the host's. */
static const stamp_t *stamp_at(const mail_t *mail, size_t index) {
    if (index < mail->n_messages) return &mail->messages[index]->stamp;
    index -= mail->n_messages;
    if (index >= 2 * mail->n_rounds) return NULL;
    return index % 2 ? &mail->rounds[index / 2]->deadline : &mail->rounds[index / 2]->start;
}

static bool is_on_calendar(const date_t *date) {
    return date->kind == DATE_KNOWN || date->kind == DATE_UNORDERED;
}

static int64_t day_of(const timeline_t *timeline, const date_t *date) {
    if (date->kind == DATE_NONE) return 0;
    if (!is_on_calendar(date)) return timeline->today - (date->kind == DATE_YESTERDAY);
    bool swaps = date->kind == DATE_UNORDERED &&
                 (date->month > 12 || (timeline->is_day_first && date->day <= 12));
    struct tm parts = {.tm_year = (date->year ? date->year : timeline->year) - 1900,
                       .tm_mon = (swaps ? date->day : date->month) - 1,
                       .tm_mday = swaps ? date->month : date->day};
    return timegm(&parts) * INT64_C(1000) / DAY_MS;
}

/* How many days lie between the first date and the last. */
static int64_t span_of_dates(const timeline_t *timeline, const mail_t *mail, int64_t *last) {
    int64_t first = INT64_MAX;
    *last = INT64_MIN;
    const stamp_t *stamp;
    for (size_t i = 0; (stamp = stamp_at(mail, i)); i++) {
        if (!is_on_calendar(&stamp->date)) continue;
        int64_t day = day_of(timeline, &stamp->date);
        if (day < first) first = day;
        if (day > *last) *last = day;
    }
    if (first > *last) first = *last = 0;
    return *last - first;
}

/* 3/1/2026 is read in the way that another date demands, or else that keeps the dates closest. */
static status_t choose_date_order(timeline_t *timeline, mail_t *mail, problem_t *problem) {
    const setting_t *given = &mail->settings[SETTING_DATES];
    const char *at = given->text;
    if (at) {
        timeline->is_day_first = scan_word(&at, "day first|dmy");
        if (timeline->is_day_first || scan_word(&at, "month first|mdy")) return STATUS_OK;
        return mail_refuse(mail, given->source, problem, "write `day first` or `month first`");
    }
    const stamp_t *stamp;
    for (size_t i = 0; (stamp = stamp_at(mail, i)); i++) {
        if (stamp->date.kind != DATE_UNORDERED) continue;
        timeline->is_day_first = stamp->date.month > 12;
        if (timeline->is_day_first || stamp->date.day > 12) return STATUS_OK;
    }
    int64_t month_first = span_of_dates(timeline, mail, &(int64_t){0});
    timeline->is_day_first = true;
    int64_t day_first = span_of_dates(timeline, mail, &(int64_t){0});
    timeline->is_day_first = day_first < month_first;
    if (day_first != month_first && day_first > 1 && month_first > 1) {
        WARN(mail->warnings, NOWHERE,
             "dates such as 3/1 are read with the %s first. If that is wrong, add the line "
             "`dates: %s first`.",
             timeline->is_day_first ? "day" : "month", timeline->is_day_first ? "month" : "day");
    }
    return STATUS_OK;
}

static void warn_of_zones(const timeline_t *timeline, mail_t *mail) {
    bool differ = false;
    bool lacks_zone = false;
    const stamp_t *stamp;
    for (size_t i = 0; (stamp = stamp_at(mail, i)); i++) {
        differ |= stamp->has_zone && stamp->zone_minutes != timeline->zone_minutes;
        lacks_zone |= stamp->text[0] && !stamp->has_zone;
    }
    if (!differ || !lacks_zone) return;
    WARN_TO_MEND(mail->warnings, NOWHERE,
                 "the times are in several zones, and those that name none are taken for UTC%+g. "
                 "Give each its zone, as in 9:05 PM EST.",
                 timeline->zone_minutes / 60.0);
}

status_t timeline_init(timeline_t *timeline, mail_t *mail, problem_t *problem) {
    *timeline = (timeline_t){0};
    bool has_zone = false;
    bool says_today = false;
    const stamp_t *stamp;
    for (size_t i = 0; (stamp = stamp_at(mail, i)); i++) {
        if (!stamp->text[0]) continue;
        if (!timeline->year) timeline->year = stamp->date.year;
        if (!has_zone) timeline->zone_minutes = stamp->zone_minutes;
        has_zone |= stamp->has_zone;
        says_today |= stamp->date.kind == DATE_TODAY;
        if (stamp->has_meridiem || stamp->clock_ms < 13 * HOUR_MS) continue;
        *(i < mail->n_messages ? &timeline->mail_has_24_hours : &timeline->host_has_24_hours) =
            true;
    }
    if (!timeline->year) timeline->year = ANY_LEAP_YEAR;
    warn_of_zones(timeline, mail);
    TRY(choose_date_order(timeline, mail, problem));
    /* The latest day that the mail calls today or yesterday is the last that has a date. */
    span_of_dates(timeline, mail, &timeline->today);
    timeline->today += !says_today;
    return STATUS_OK;
}

int64_t timeline_literal(const timeline_t *timeline, const stamp_t *stamp) {
    int64_t shift = stamp->has_zone ? timeline->zone_minutes - stamp->zone_minutes : 0;
    return day_of(timeline, &stamp->date) * DAY_MS + stamp->clock_ms + shift * MINUTE_MS;
}

static int64_t distance(int64_t time_ms, int64_t from_ms, int64_t to_ms) {
    return time_ms < from_ms ? from_ms - time_ms : time_ms > to_ms ? time_ms - to_ms : 0;
}

int64_t timeline_near(const timeline_t *timeline, const stamp_t *stamp, bool has_24_hours,
                      int64_t from_ms, int64_t to_ms) {
    int64_t literal = timeline_literal(timeline, stamp);
    if (!stamp->date.kind) literal += from_ms - (from_ms % DAY_MS + DAY_MS) % DAY_MS;
    int64_t hour = stamp->clock_ms / HOUR_MS;
    bool has_two_halves = !stamp->has_meridiem && !has_24_hours && hour >= 1 && hour <= 12;
    int64_t best = literal;
    for (int halves = -3; halves <= 3; halves++) {
        if (halves % 2 && !has_two_halves) continue;
        if (stamp->date.kind && halves != (hour == 12 ? -1 : 1)) continue;
        int64_t time_ms = literal + halves * DAY_MS / 2;
        int64_t away_ms = distance(time_ms, from_ms, to_ms);
        if (away_ms <= (halves % 2 ? OTHER_HALF_WITHIN_MS : OTHER_DAY_WITHIN_MS) &&
            away_ms < distance(best, from_ms, to_ms))
            best = time_ms;
    }
    return best;
}
