#include "clients/cli/base/duration.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "clients/cli/base/text.h"
#include "common/base/memory.h"
#include "common/base/refusal.h"

enum { WHOLE_DIGITS_MAX = 9, HUNDREDTHS = 100 };

static const char DIGITS[] = "0123456789";

/* Any beginning of either name stands for the unit. */
static const struct {
    const char *name;
    const char *short_name;
    uint32_t seconds;
} units[] = {{"weeks", "wks", 7 * 86400},
             {"days", "d", 86400},
             {"hours", "hrs", 3600},
             {"minutes", "mins", 60},
             {"seconds", "secs", 1}};

static const char *skip_spaces(const char *at) {
    while (*at == ' ' || strncmp(at, "\xc2\xa0", 2) == 0) at += *at == ' ' ? 1 : 2;
    return at;
}

/* Three decimals are refused, since many countries write a thousand as 1.000. */
static bool take_hundredths(const char **at, uint64_t *hundredths) {
    size_t digits = strspn(*at, DIGITS);
    if (digits == 0 || digits > WHOLE_DIGITS_MAX) return false;
    *hundredths = strtoull(*at, NULL, 10) * HUNDREDTHS;
    *at += digits;
    if (**at != '.') return true;
    size_t decimals = strspn(++*at, DIGITS);
    if (decimals == 0 || decimals > 2) return false;
    *hundredths += strtoull(*at, NULL, 10) * (decimals == 1 ? 10 : 1);
    *at += decimals;
    return true;
}

/* Returns the unit's seconds, or 0 if there is no unit. */
static uint32_t take_unit(const char **at) {
    const char *unit = *at;
    while (isalpha((unsigned char)**at)) ++*at;
    size_t length = (size_t)(*at - unit);
    for (size_t i = 0; length && i < COUNT_OF(units); i++) {
        if (strncasecmp(unit, units[i].name, length) == 0 ||
            strncasecmp(unit, units[i].short_name, length) == 0) {
            return units[i].seconds;
        }
    }
    return 0;
}

static bool read_parts(const char *at, uint32_t *seconds) {
    uint64_t total = 0;
    do {
        uint64_t hundredths = 0;
        if (!take_hundredths(&at, &hundredths)) return false;
        at = skip_spaces(at);
        uint32_t unit = take_unit(&at);
        total += hundredths * unit;
        if (!unit || total / HUNDREDTHS > UINT32_MAX) return false;
        at = skip_spaces(at + strspn(at, ".,"));
        if (strncasecmp(at, "and ", strlen("and ")) == 0) at = skip_spaces(at + strlen("and "));
    } while (*at);
    *seconds = (uint32_t)(total / HUNDREDTHS);
    /* A length of 0 would be taken as none given. */
    return total > 0 && total % HUNDREDTHS == 0;
}

status_t duration_parse(const char *text, uint32_t *seconds, problem_t *problem) {
    if (word_number(text, seconds) || read_parts(skip_spaces(text), seconds)) return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "\"%s\" is no length of time. Give each number its unit, as in 90s, 15m, "
                       "1h30m or 2 days, for a second or more.",
                       excerpt(text, 40).text);
}

char *duration_text(arena_t *arena, uint32_t seconds) {
    words_t parts = {0};
    /* Weeks are left out, and the first unit must fit twice: "7 days", and "24 hours". */
    for (size_t i = 1; i < COUNT_OF(units); i++) {
        uint32_t count = seconds / units[i].seconds;
        if (count < (parts.count || units[i].seconds == 1 ? 1U : 2U)) continue;
        int length = (int)strlen(units[i].name) - (count == 1);
        words_push(arena, &parts, arena_printf(arena, "%u %.*s", count, length, units[i].name));
        seconds %= units[i].seconds;
    }
    return list_text(arena, parts.at, parts.count, " ");
}
