/* The reader of the system's time zones, against the C library's. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "common/base/memory.h"
#include "common/runtime/tzif.h"
#include "common/runtime/zones.h"
#include "tests/support/sandbox.h"

static void compare_year(const char *name, int year, int64_t step_seconds) {
    arena_t arena = {0};
    const void *zone = system_zones.open(name, &arena);
    if (!zone) fail_msg("%s cannot be read", name);
    setenv("TZ", name, 1);
    tzset();
    time_t end = calendar_day(year + 1, 1, 3) * SECONDS_IN_DAY;
    for (time_t at = calendar_day(year, 1, 1) * SECONDS_IN_DAY; at < end; at += step_seconds) {
        long expected = localtime_r(&at, &(struct tm){0})->tm_gmtoff;
        if (system_zones.offset_at(zone, at) != expected)
            fail_msg("%s is not %ld seconds ahead at %lld", name, expected, (long long)at);
    }
    arena_fini(&arena);
}

/* Debian's files list each change up to 2037, and have a rule for the years after it. */
static void every_zone_agrees_with_the_c_library(void **state) {
    (void)state;
    FILE *table = fopen("/usr/share/zoneinfo/zone.tab", "r");
    assert_non_null(table);
    size_t count = 0;
    for (char line[256], name[64]; fgets(line, sizeof line, table);) {
        if (*line == '#' || sscanf(line, "%*s %*s %63s", name) != 1) continue;
        compare_year(name, 2027, 3 * SECONDS_IN_DAY);
        compare_year(name, 2100, 3 * SECONDS_IN_DAY);
        count++;
    }
    fclose(table);
    assert_true(count > 300);
}

/* Their rules change the clocks before midnight, after 24:00, backwards, or by odd amounts. */
static void unusual_rules_agree_to_the_quarter_hour(void **state) {
    (void)state;
    static const char *const names[] = {"America/Nuuk",    "Asia/Jerusalem",  "America/Santiago",
                                        "Europe/Dublin",   "Africa/Cairo",    "Australia/Lord_Howe",
                                        "Pacific/Chatham", "Antarctica/Troll"};
    for (size_t i = 0; i < COUNT_OF(names); i++) compare_year(names[i], 2040, 900);
}

static void a_name_reaches_no_other_file(void **state) {
    (void)state;
    static const char *const names[] = {"",
                                        "America",
                                        "America/",
                                        "/usr/share/zoneinfo/UTC",
                                        "../zoneinfo/UTC",
                                        "Etc/../UTC",
                                        "Etc//UTC",
                                        "./UTC",
                                        "localtime",
                                        "posixrules",
                                        "right/UTC",
                                        "zone.tab",
                                        "UTC\n",
                                        "EST"};
    arena_t arena = {0};
    assert_non_null(system_zones.open("Etc/GMT+5", &arena));
    for (size_t i = 0; i < COUNT_OF(names); i++) assert_null(system_zones.open(names[i], &arena));
    arena_fini(&arena);
}

static void a_damaged_file_is_refused_or_read_safely(void **state) {
    (void)state;
    static uint8_t whole[8192];
    FILE *file = fopen("/usr/share/zoneinfo/Australia/Lord_Howe", "rb");
    assert_non_null(file);
    size_t size = fread(whole, 1, sizeof whole, file);
    fclose(file);
    for (size_t at = 0; at < size; at++) {
        arena_t arena = {0};
        uint8_t *copy = memory_dup(whole, size);
        assert_null(tzif_parse((bytes_t){copy, at}, &arena));
        copy[at] ^= 0x81;
        const tzif_t *zone = tzif_parse((bytes_t){copy, size}, &arena);
        for (int64_t instant = 0; zone && instant < INT64_C(4000000000); instant += 900000000)
            assert_true(abs(tzif_offset(zone, instant)) < SECONDS_IN_DAY);
        free(copy);
        arena_fini(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_zone_agrees_with_the_c_library),
        cmocka_unit_test(unusual_rules_agree_to_the_quarter_hour),
        cmocka_unit_test(a_name_reaches_no_other_file),
        cmocka_unit_test(a_damaged_file_is_refused_or_read_safely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
