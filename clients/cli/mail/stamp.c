#include "clients/cli/mail/stamp.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "clients/cli/mail/scan.h"
#include "common/base/memory.h"

enum {
    DAY_SECONDS = 24 * 60 * 60,
    SPREADSHEET_DAY_OF_1970 = 25569,
    SPREADSHEET_DAY_OF_2100 = 73051,
};

static bool scan_month(const char **at, int *month) {
    struct tm parts = {0};
    const char *end = *at;
    if (scan_word(&end, "sept")) {
        parts.tm_mon = 8;
    } else if (!is_letter(*end) || !(end = strptime(end, "%b", &parts)) || is_letter(*end)) {
        return false;
    }
    *month = parts.tm_mon + 1;
    *at = end;
    return true;
}

static bool scan_day(const char **at, int *day) {
    if (!scan_number(at, 1, 2, day) || **at == ':') return false;
    scan_word(at, "st|nd|rd|th");
    return true;
}

/* Two digits before a colon are an hour, and no year. */
static bool scan_year(const char **at, int *year) {
    const char *end = *at;
    int number;
    if (!scan_number(&end, 4, 4, &number) && !scan_number(&end, 2, 2, &number)) return false;
    if (*end == ':') return false;
    *year = number < 100 ? 2000 + number : number;
    *at = end;
    return true;
}

/* "Mar 1, 2026", "1 March" or "01-Mar-26". */
static const char *read_date_in_words(const char *at, date_t *date) {
    bool has_month = scan_month(&at, &date->month);
    if (has_month) scan_any(&at, " .-");
    if (!scan_day(&at, &date->day)) return NULL;
    if (!has_month) {
        scan_any(&at, " .-/");
        if (!scan_month(&at, &date->month)) return NULL;
    }
    const char *year = at + strspn(at, " ,.-/");
    return scan_year(&year, &date->year) ? year : at;
}

/* "2026-03-01", "2026/3/1" or "2026. 3. 1". */
static const char *read_date_from_year(const char *at, date_t *date) {
    if (!scan_number(&at, 4, 4, &date->year) || !strspn(at, "-/.")) return NULL;
    scan_any(&at, "-/. ");
    if (!scan_number(&at, 1, 2, &date->month) || !strspn(at, "-/.")) return NULL;
    scan_any(&at, "-/. ");
    return scan_number(&at, 1, 2, &date->day) ? at : NULL;
}

/* "3/1/2026", "3-1-26" or "3/1". With dots, as in "1.3.2026", the day always comes first. */
static const char *read_date_in_numbers(const char *at, date_t *date) {
    int first;
    int second;
    if (!scan_number(&at, 1, 2, &first) || !strspn(at, "-/.")) return NULL;
    char mark[] = {*at++, '\0'};
    if (!scan_number(&at, 1, 2, &second)) return NULL;
    if (scan_text(&at, mark) ? !scan_year(&at, &date->year) : *mark != '/') return NULL;
    if (first < 1 || second < 1 || first > 31 || second > 31) return NULL;
    if (*mark == '.') {
        *date = (date_t){DATE_KNOWN, date->year, second, first};
    } else {
        *date = (date_t){DATE_UNORDERED, date->year, first, second};
    }
    return first <= 12 || second <= 12 ? at : NULL;
}

bool date_scan(const char **at, date_t *date) {
    static const char *(*const readers[])(const char *, date_t *) = {
        read_date_from_year, read_date_in_words, read_date_in_numbers};
    bool is_today = scan_word(at, "today|오늘");
    if (is_today || scan_word(at, "yesterday|어제")) {
        *date = (date_t){is_today ? DATE_TODAY : DATE_YESTERDAY};
        return true;
    }
    const char *start = is_letter(**at) ? strptime(*at, "%a", &(struct tm){0}) : NULL;
    start = start && strspn(start, " ,") ? start + strspn(start, " ,") : *at;
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        date_t read = {DATE_KNOWN};
        const char *end = readers[i](start, &read);
        if (!end || read.day < 1 || read.day > 31 || read.month < 1) continue;
        if (read.kind == DATE_KNOWN && read.month > 12) continue;
        *date = read;
        *at = end;
        return true;
    }
    return false;
}

/* Takes AM or PM and the space before it, and gives the hours that it adds. */
static bool scan_meridiem(const char **at, int *hours) {
    const char *end = *at + strspn(*at, " ");
    bool is_morning = scan_word(&end, "a.m.|a.m|am|오전");
    if (!is_morning && !scan_word(&end, "p.m.|p.m|pm|오후")) return false;
    *hours = is_morning ? 0 : 12;
    *at = end;
    return true;
}

static void scan_seconds(const char **at, stamp_t *stamp) {
    const char *end = *at;
    int seconds;
    if (!scan_text(&end, ":") || !scan_number(&end, 2, 2, &seconds) || seconds > 59) return;
    stamp->has_seconds = true;
    stamp->clock_ms += seconds * 1000;
    if (end[0] == '.' && is_digit(end[1])) {
        end++;
        for (int worth = 100; is_digit(*end); worth /= 10)
            stamp->clock_ms += (*end++ - '0') * worth;
    }
    *at = end;
}

static const char *read_clock(const char *at, bool is_loose, stamp_t *stamp) {
    int hour;
    int minute = 0;
    int added_hours = 0;
    stamp->has_meridiem = !isalpha((unsigned char)*at) && scan_meridiem(&at, &added_hours);
    if (stamp->has_meridiem) scan_any(&at, " ");
    if (!scan_number(&at, 1, 2, &hour)) return NULL;
    bool has_minute = strspn(at, is_loose ? ":h." : ":h") == 1;
    at += has_minute;
    if (has_minute && !scan_number(&at, 2, 2, &minute)) return NULL;
    if (has_minute) scan_seconds(&at, stamp);
    if (!stamp->has_meridiem) stamp->has_meridiem = scan_meridiem(&at, &added_hours);
    if (!has_minute && !(is_loose && stamp->has_meridiem)) return NULL;
    if (hour > 24 || minute > 59) return NULL;
    if (stamp->has_meridiem && hour <= 12) hour = hour % 12 + added_hours;
    stamp->clock_ms += (hour * 60 + minute) * INT64_C(60000);
    return at;
}

/* "+09:00" or "-0500"; after the name of a zone, "+9" too. */
static bool scan_offset(const char **at, bool follows_name, int *minutes) {
    const char *end = *at;
    int sign = scan_text(&end, "+") ? 1 : scan_text(&end, "-") ? -1 : 0;
    int hours;
    int rest = 0;
    if (sign && scan_number(&end, 4, 4, &hours)) {
        rest = hours % 100;
        hours /= 100;
    } else if (!sign || !scan_number(&end, follows_name ? 1 : 2, 2, &hours) ||
               (scan_text(&end, ":") && !scan_number(&end, 2, 2, &rest))) {
        return false;
    }
    if (hours > 14 || (rest != 0 && rest != 30 && rest != 45)) return false;
    *minutes += sign * (hours * 60 + rest);
    *at = end;
    return true;
}

static void scan_zone(const char **at, stamp_t *stamp) {
    static const struct {
        const char *names;
        int hours;
    } zones[] = {{"UTC|GMT", 0},  {"BST|CET", 1},  {"CEST|EET", 2}, {"EEST|MSK", 3}, {"KST|JST", 9},
                 {"AEST", 10},    {"AEDT", 11},    {"NZST", 12},    {"NZDT", 13},    {"EDT", -4},
                 {"EST|CDT", -5}, {"CST|MDT", -6}, {"MST|PDT", -7}, {"PST", -8}};
    const char *end = *at;
    stamp->has_zone = scan_word(&end, "Z");
    if (!stamp->has_zone) scan_any(&end, " ");
    for (size_t i = 0; i < COUNT_OF(zones) && !stamp->has_zone; i++) {
        if (!scan_word(&end, zones[i].names)) continue;
        stamp->has_zone = true;
        stamp->zone_minutes = zones[i].hours * 60;
        scan_offset(&end, true, &stamp->zone_minutes);
    }
    /* Only programs write a bare offset. In what people write, "9:00-10:00" is two times. */
    if (!stamp->has_zone && stamp->date.kind && stamp->has_seconds)
        stamp->has_zone = scan_offset(&end, false, &stamp->zone_minutes);
    if (stamp->has_zone) *at = end;
}

static bool scan(const char **at, bool is_loose, stamp_t *stamp) {
    stamp_t read = {0};
    const char *end = *at;
    if (date_scan(&end, &read.date)) {
        scan_any(&end, " ,.-@");
        if (end[0] == 'T' && is_digit(end[1])) end++;
    }
    if (scan_word(&end, "at")) scan_any(&end, " ");
    if (!(end = read_clock(end, is_loose, &read))) return false;
    scan_zone(&end, &read);
    snprintf(read.text, sizeof read.text, "%.*s", (int)(end - *at), *at);
    *stamp = read;
    *at = end;
    return true;
}

bool stamp_scan(const char **at, stamp_t *stamp) {
    return scan(at, false, stamp);
}

bool stamp_scan_loosely(const char **at, stamp_t *stamp) {
    return scan(at, true, stamp);
}

const char *stamp_find(const char *line, stamp_t *stamp, const char **end) {
    for (const char *at = line; *at; at++) {
        bool follows_word = at > line && (is_letter(at[-1]) || is_digit(at[-1]));
        if (follows_word || (at > line + 1 && at[-1] == ':' && is_digit(at[-2]))) continue;
        *end = at;
        if (*at != ' ' && stamp_scan(end, stamp)) return at;
    }
    return NULL;
}

/* A spreadsheet keeps a time as a number of days, which shows if the cell has lost its format. */
static bool read_days(const char *cell, stamp_t *stamp) {
    stamp_t read = {.has_seconds = true, .has_meridiem = true};
    snprintf(read.text, sizeof read.text, "%s", cell);
    char *mark = read.text + strspn(read.text, "0123456789");
    if (mark == read.text || strspn(mark, ".,") != 1) return false;
    *mark = '.';
    char *end;
    double days = strtod(read.text, &end);
    if (*end || !(days < 1 || (days > SPREADSHEET_DAY_OF_1970 && days < SPREADSHEET_DAY_OF_2100)))
        return false;
    time_t seconds = llround((days < 1 ? days : days - SPREADSHEET_DAY_OF_1970) * DAY_SECONDS);
    struct tm parts;
    gmtime_r(&seconds, &parts);
    read.clock_ms = seconds % DAY_SECONDS * 1000;
    if (days >= 1)
        read.date = (date_t){DATE_KNOWN, parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday};
    strftime(read.text, sizeof read.text, "%H:%M:%S", &parts);
    *stamp = read;
    return true;
}

bool stamp_from_cell(const char *cell, stamp_t *stamp) {
    stamp_t read;
    const char *end = cell + strspn(cell, "[(");
    if (!stamp_scan_loosely(&end, &read) || end[strspn(end, ")]")]) return read_days(cell, stamp);
    *stamp = read;
    return true;
}
