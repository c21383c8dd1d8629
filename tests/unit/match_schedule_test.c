/* Deadlines on a schedule. A sandbox starts on Friday 2027-01-15 at 08:00 UTC. */
#include <stdlib.h>
#include <time.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/record/audit.h"
#include "common/runtime/zones.h"
#include "tests/support/sandbox.h"

#define HOUR_MS INT64_C(3600000)
#define SEATS "'seed':'s'," TWO_SEATS
#define IN_UTC(more) "'schedule':{'at':'21:00','zone':'UTC'" more "}," SEATS

static int64_t utc_ms(const char *text) {
    struct tm parts = {0};
    assert_non_null(strptime(text, "%Y-%m-%d %H:%M", &parts));
    return timegm(&parts) * SECOND_MS;
}

#define assert_deadline(s, text)                                                                   \
    assert_int_equal(timestamp_ms(sandbox_view(s, AS_SPECTATOR)->deadline), utc_ms(text))

static void run_out(sandbox_t *s) {
    sandbox_wait(s, sandbox_time_left(s));
}

/* Rules: G6. */
static void a_deadline_keeps_its_hour_when_the_clocks_change(void **state) {
    (void)state;
    static const struct {
        const char *zone, *at, *now, *deadline; /* The last two are in UTC. */
    } cases[] = {
        /* The days before and after each change. */
        {"America/New_York", "21:00", "2027-03-13 02:00", "2027-03-14 02:00"},
        {"America/New_York", "21:00", "2027-03-14 02:00", "2027-03-15 01:00"},
        {"America/New_York", "21:00", "2027-11-06 01:00", "2027-11-07 01:00"},
        {"America/New_York", "21:00", "2027-11-07 01:00", "2027-11-08 02:00"},
        /* A time that is skipped, and one that is repeated. */
        {"America/New_York", "02:30", "2027-03-13 07:30", "2027-03-14 07:30"},
        {"America/New_York", "02:30", "2027-03-14 07:30", "2027-03-15 06:30"},
        {"America/New_York", "01:30", "2027-11-06 05:30", "2027-11-07 05:30"},
        /* The second 01:30 does not count, even when it is the only one 11 hours away. */
        {"America/New_York", "01:30", "2027-11-06 19:00", "2027-11-08 06:30"},
        {"Australia/Sydney", "02:30", "2027-04-03 00:00", "2027-04-03 15:30"},
        {"Australia/Sydney", "02:30", "2027-10-02 00:00", "2027-10-02 16:30"},
        /* A change of half an hour. */
        {"Australia/Lord_Howe", "01:45", "2027-04-03 00:00", "2027-04-03 14:45"},
        {"Australia/Lord_Howe", "02:15", "2027-10-02 00:00", "2027-10-02 15:45"},
        /* A gap that pushes the time past midnight. */
        {"America/Nuuk", "23:30", "2027-03-27 12:00", "2027-03-28 01:30"},
        /* After the last change that the file lists. */
        {"America/New_York", "02:30", "2050-03-12 12:00", "2050-03-13 07:30"},
        {"America/New_York", "01:30", "2050-11-05 12:00", "2050-11-06 05:30"},
        /* Exactly 11 hours are enough, and the zone's day need not be Greenwich's. */
        {"Asia/Seoul", "21:00", "2027-01-15 01:00", "2027-01-15 12:00"},
        {"Asia/Seoul", "21:00", "2027-01-15 01:01", "2027-01-16 12:00"},
        {"Etc/GMT+12", "23:30", "2027-01-15 00:10", "2027-01-15 11:30"},
        {"Pacific/Kiritimati", "00:30", "2027-01-15 23:00", "2027-01-16 10:30"},
    };
    arena_t arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        schedule_t schedule = HAP__V1__SCHEDULE__INIT;
        schedule.at = (char *)cases[i].at;
        schedule.zone = (char *)cases[i].zone;
        if (schedule_deadline_ms(&schedule, &system_zones, utc_ms(cases[i].now), &arena) !=
            utc_ms(cases[i].deadline))
            fail_msg("%s in %s after %s", cases[i].at, cases[i].zone, cases[i].now);
    }
    arena_fini(&arena);
}

/* Rules: G6. */
static void a_close_extension_pause_or_outage_moves_only_its_own_deadline(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", IN_UTC(""));
    assert_string_equal(sandbox_view(s, ANN)->settings->pace, "correspondence");
    assert_deadline(s, "2027-01-15 21:00");
    sandbox_wait(s, 4 * HOUR_MS);
    CALL(s, ANN, "SetReady", NO_FIELDS);
    CALL(s, BOB, "SetReady", NO_FIELDS);
    assert_phase(s, "draft", 1);
    assert_deadline(s, "2027-01-16 21:00");
    assert_int_equal(timestamp_ms(sandbox_event(s, ANN, "phase")->deadline),
                     utc_ms("2027-01-16 21:00"));
    sandbox_skip_to(s, "round", 1);

    CALL(s, ANN, "RequestExtension", NO_FIELDS);
    assert_deadline(s, "2027-01-17 09:00");
    run_out(s);
    assert_deadline(s, "2027-01-17 21:00");

    CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
    sandbox_wait(s, 2 * HOUR_MS);
    CALL(s, AS_HOST, "ResumeMatch", NO_FIELDS);
    assert_true(sandbox_outage(s, HOUR_MS));
    assert_deadline(s, "2027-01-18 00:00");
    assert_int_equal(timestamp_ms(sandbox_event(s, ANN, "outage")->deadline),
                     utc_ms("2027-01-18 00:00"));
    run_out(s);
    assert_phase(s, "round", 3);
    assert_deadline(s, "2027-01-18 21:00");
    sandbox_destroy(&s);
}

/* Rules: G6. */
static void no_deadline_falls_before_the_first_day_or_on_a_skipped_one(void **state) {
    (void)state;
    /* 21:00 in New York is on the next day in UTC, and the days are New York's. */
    sandbox_t *s = sandbox_open(
        "hap-hunt", "'schedule':{'at':'21:00','zone':'America/New_York','firstDay':"
                    "'2027-01-23','skipDays':['Sun',' 2027-01-25']},'links':true," SEATS);
    assert_contains(sandbox_json(s, sandbox_view(s, AS_HOST)->settings), "['sunday','2027-01-25']");
    assert_deadline(s, "2027-01-24 02:00");
    run_out(s);
    assert_deadline(s, "2027-01-27 02:00");
    sandbox_destroy(&s);
}

static void the_open_phase_keeps_its_length_and_reminders_come_four_hours_ahead(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", "'schedule':{'at':'21:00','zone':'UTC'},'seed':'s',"
                                            "'phaseSeconds':60,'seats':[{'name':'ann'},{}]");
    assert_deadline(s, "2027-01-22 08:00");
    CALL(s, AS_PLATFORM, "JoinMatch", "'userId':'9','name':'bob'");
    assert_deadline(s, "2027-01-15 21:00");
    run_out(s);
    sandbox_wait(s, 20 * HOUR_MS - 1);
    assert_null(sandbox_event(s, ANN, "reminder"));
    sandbox_wait(s, 1);
    assert_contains(sandbox_event(s, ANN, "reminder")->text, "closes in 4 hours");
    sandbox_destroy(&s);
}

static void a_schedule_can_be_set_and_dropped_in_play(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", "'pace':'correspondence'," SEATS);
    CALL(s, AS_HOST, "SetClockRules", "'schedule':{'at':'9:00','zone':'Asia/Seoul'}");
    assert_contains(sandbox_event(s, BOB, "clock-rules")->text, "at 09:00, Asia/Seoul time");
    assert_deadline(s, "2027-01-16 08:00");
    CALL(s, AS_HOST, "SetClockRules", "'extensions':2");
    sandbox_close(s);
    assert_deadline(s, "2027-01-16 00:00");
    CALL(s, AS_HOST, "SetClockRules", "'noSchedule':true");
    assert_null(sandbox_view(s, BOB)->settings->schedule);
    assert_int_equal(sandbox_view(s, BOB)->settings->extensions, 2);
    sandbox_close(s);
    assert_deadline(s, "2027-01-16 08:00");
    sandbox_destroy(&s);
}

static void an_export_holds_each_deadline_and_verifies_without_zone_data(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", IN_UTC(""));
    run_out(s);
    /* With no data, a new phase gets its usual length, and nothing can ask for a schedule. */
    setenv("TZDIR", "/nonexistent", 1);
    sandbox_wait(s, HOUR_MS);
    sandbox_close(s);
    assert_true(s->effects.lacks_zone);
    assert_deadline(s, "2027-01-16 22:00");
    REFUSED(s, FAILED_PRECONDITION, "tzdata", AS_HOST, "SetClockRules",
            "'schedule':{'at':'21:00','zone':'UTC'}");

    CALL(s, AS_HOST, "AbortMatch", NO_FIELDS);
    const Hap__V1__ExportResponse *export = CALL(s, AS_HOST, "Export", NO_FIELDS);
    entry_t **entries = export->record->entries;
    assert_int_equal(entries[0]->decided->deadline_ms, utc_ms("2027-01-15 21:00"));
    assert_int_equal(match_audit(export, NULL, &s->problem), STATUS_OK);
    unsetenv("TZDIR");
    entries[0]->decided->deadline_ms += HOUR_MS;
    assert_int_not_equal(match_audit(export, NULL, &s->problem), STATUS_OK);
    assert_contains(s->problem.text, "closes at its deadline");
    sandbox_destroy(&s);
}

static void a_bad_schedule_is_refused_with_its_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'zone':'UTC'", "schedule.at"},
        {"'at':'24:00','zone':'UTC'", "no time of day"},
        {"'at':'21:60','zone':'UTC'", "no time of day"},
        {"'at':'21:00:30','zone':'UTC'", "no time of day"},
        {"'at':'21:00'", "name the time zone"},
        {"'at':'21:00','zone':'america/new york'", "did you mean America/New_York?"},
        {"'at':'21:00','zone':'Seuol'", "did you mean Asia/Seoul?"},
        {"'at':'21:00','zone':'EST'", "did you mean America/New_York?"},
        {"'at':'21:00','zone':'Mars/Olympus_Mons'", "is no time zone"},
        {"'at':'21:00','zone':'UTC','firstDay':'2027-02-29'", "is no date"},
        {"'at':'21:00','zone':'UTC','firstDay':'2072-01-04'", "within 400 days"},
        {"'at':'21:00','zone':'UTC','skipDays':['mon','1/2/2027']", "skipDays[1]"},
        {"'at':'21:00','zone':'UTC','skipDays':['mon','tue','wed','thu','fri','sat','sun']",
         "skips every day"},
    };
    sandbox_t *fresh = sandbox_new("hap-hunt"), *running = sandbox_open("hap-hunt", IN_UTC(""));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        REFUSED(fresh, INVALID_ARGUMENT, cases[i][1], AS_PLATFORM, "CreateMatch",
                "'game':'hap-hunt','schedule':{%s}," SEATS, cases[i][0]);
        REFUSED(running, INVALID_ARGUMENT, cases[i][1], AS_HOST, "SetClockRules", "'schedule':{%s}",
                cases[i][0]);
    }
    REFUSED(fresh, INVALID_ARGUMENT, "needs the correspondence pace", AS_PLATFORM, "CreateMatch",
            "'game':'hap-hunt','pace':'live'," IN_UTC(""));
    sandbox_destroy(&fresh);
    fresh = sandbox_new("gyul-hap");
    REFUSED(fresh, INVALID_ARGUMENT, "no daily deadline", AS_PLATFORM, "CreateMatch",
            "'game':'gyul-hap'," IN_UTC(""));
    sandbox_destroy(&fresh);
    sandbox_destroy(&running);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_deadline_keeps_its_hour_when_the_clocks_change),
        cmocka_unit_test(a_close_extension_pause_or_outage_moves_only_its_own_deadline),
        cmocka_unit_test(no_deadline_falls_before_the_first_day_or_on_a_skipped_one),
        cmocka_unit_test(the_open_phase_keeps_its_length_and_reminders_come_four_hours_ahead),
        cmocka_unit_test(a_schedule_can_be_set_and_dropped_in_play),
        cmocka_unit_test(an_export_holds_each_deadline_and_verifies_without_zone_data),
        cmocka_unit_test(a_bad_schedule_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
