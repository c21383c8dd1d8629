#include "common/json/scalars.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { NANOS_PER_SECOND = 1000000000, NANO_DIGITS = 9, TM_FIRST_YEAR = 1900 };

static char *put_digits(char *out, uint64_t number, int count) {
    for (int i = count - 1; i >= 0; i--, number /= 10) out[i] = (char)('0' + number % 10);
    return out + count;
}

char *scalar_put_unsigned(char *out, uint64_t number) {
    int count = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10) count++;
    return put_digits(out, number, count);
}

char *scalar_put_signed(char *out, int64_t number) {
    if (number < 0) *out++ = '-';
    return scalar_put_unsigned(out, number < 0 ? 0 - (uint64_t)number : (uint64_t)number);
}

char *scalar_put_double(char *out, double number) {
    if (isnan(number)) return stpcpy(out, "\"NaN\"");
    if (isinf(number)) return stpcpy(out, number < 0 ? "\"-Infinity\"" : "\"Infinity\"");

    /* Scores are whole tenths, and printf() is slow. */
    double size = fabs(number);
    uint64_t tenths = size < 1e12 ? (uint64_t)(size * 10 + 0.5) : 0;
    if ((double)tenths / 10 == size) {
        if (number < 0) *out++ = '-';
        out = scalar_put_unsigned(out, tenths / 10);
        if (tenths % 10 == 0) return out;
        *out++ = '.';
        return put_digits(out, tenths % 10, 1);
    }
    for (int digits = isnormal(number) ? 15 : 1;; digits++) {
        int length = snprintf(out, SCALAR_SIZE_MAX, "%.*g", digits, number);
        if (digits == 17 || strtod(out, NULL) == number) return out + length;
    }
}

bool scalar_time_is_valid(int64_t seconds, int64_t nanos) {
    return seconds >= INT64_C(-62135596800) && seconds <= INT64_C(253402300799) && nanos >= 0 &&
           nanos < NANOS_PER_SECOND;
}

char *scalar_put_time(char *out, int64_t seconds, int64_t nanos) {
    time_t time = (time_t)seconds;
    struct tm parts = {0};
    gmtime_r(&time, &parts);
    const int numbers[] = {parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min,
                           parts.tm_sec};
    out = put_digits(out, (uint64_t)parts.tm_year + TM_FIRST_YEAR, 4);
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++) {
        *out++ = "--T::"[i];
        out = put_digits(out, (uint64_t)numbers[i], 2);
    }
    if (nanos) {
        int count = NANO_DIGITS;
        for (; nanos % 1000 == 0; nanos /= 1000) count -= 3;
        *out++ = '.';
        out = put_digits(out, (uint64_t)nanos, count);
    }
    *out++ = 'Z';
    return out;
}

/* Reads `count` digits and then `after`, unless that is NUL. -1 if they are not there. */
static int take_digits(const char **text, int count, char after) {
    int number = 0;
    for (int i = 0; i < count; i++, (*text)++) {
        if (!isdigit((unsigned char)**text)) return -1;
        number = number * 10 + (**text - '0');
    }
    if (!after) return number;
    if (toupper((unsigned char)**text) != after) return -1;
    (*text)++;
    return number;
}

static bool take_date_and_time(const char **text, int64_t *seconds) {
    static const char separators[] = "--T::";
    int parts[sizeof separators];
    for (size_t i = 0; i < sizeof separators; i++) {
        parts[i] = take_digits(text, i == 0 ? 4 : 2, separators[i]);
        if (parts[i] < 0) return false;
    }
    struct tm time = {.tm_year = parts[0] - TM_FIRST_YEAR,
                      .tm_mon = parts[1] - 1,
                      .tm_mday = parts[2],
                      .tm_hour = parts[3],
                      .tm_min = parts[4],
                      .tm_sec = parts[5]};
    /* timegm() turns 30 February into March, which the comparison below detects. */
    *seconds = timegm(&time);
    return time.tm_mon == parts[1] - 1 && time.tm_mday == parts[2] && time.tm_hour == parts[3] &&
           time.tm_min == parts[4];
}

bool scalar_parse_time(const char *text, int64_t *seconds, int32_t *nanos) {
    if (!take_date_and_time(&text, seconds)) return false;
    *nanos = 0;
    if (*text == '.') {
        size_t count = strspn(++text, "0123456789");
        if (count == 0 || count > NANO_DIGITS) return false;
        *nanos = take_digits(&text, (int)count, '\0');
        for (; count < NANO_DIGITS; count++) *nanos *= 10;
    }
    int zone = toupper((unsigned char)*text++);
    if (zone == '+' || zone == '-') {
        int hours = take_digits(&text, 2, ':');
        int minutes = take_digits(&text, 2, '\0');
        if (hours < 0 || hours > 23 || minutes < 0 || minutes > 59) return false;
        *seconds += (zone == '+' ? -60 : 60) * (hours * 60 + minutes);
    } else if (zone != 'Z') {
        return false;
    }
    return *text == '\0' && scalar_time_is_valid(*seconds, *nanos);
}
