/* SetDeadline, early closing, the number of extensions and the preset. A sandbox starts on
 * 2027-01-15 at 08:00 UTC. */
#include "common/base/format.h"
#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/match/limits.h"
#include "tests/support/sandbox.h"

#define HOUR_MS INT64_C(3600000)
#define SEATS "'seed':'s'," TWO_SEATS
#define SLOW "'pace':'correspondence'," SEATS
#define AT(time) "'deadline':'2027-" time ":00Z'"

/* Rules: G4. */
static void a_deadline_can_be_set_earlier_or_later_and_is_reminded_of(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", SLOW);
    sandbox_skip_to(s, "round", 1);
    CALL(s, AS_HOST, "SetDeadline", AT("01-17T08:00"));
    const Hap__V1__Event *event = sandbox_event(s, AS_SPECTATOR, "deadline");
    assert_string_equal(event->text, "The host moved the deadline: round 1 closes in 2 days.");
    assert_int_equal(timestamp_ms(event->deadline), SANDBOX_START_MS + 48 * HOUR_MS);
    sandbox_wait(s, 44 * HOUR_MS);
    assert_contains(sandbox_event(s, ANN, "reminder")->text, "in 4 hours");

    CALL(s, AS_HOST, "SetDeadline", AT("01-17T05:00"));
    assert_contains(sandbox_event(s, ANN, "reminder")->text, "in 1 hour");
    CALL(s, ANN, "RequestExtension", NO_FIELDS);
    assert_true(sandbox_outage(s, HOUR_MS));
    assert_int_equal(sandbox_time_left(s), 13 * HOUR_MS);
    sandbox_wait(s, 13 * HOUR_MS);
    assert_phase(s, "round", 2);
    sandbox_destroy(&s);
}

static void a_deadline_must_be_ahead_within_the_limit_and_not_in_a_pause(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", SLOW);
    REFUSED(s, INVALID_ARGUMENT, "still to come", AS_HOST, "SetDeadline", NO_FIELDS);
    REFUSED(s, INVALID_ARGUMENT, "still to come", AS_HOST, "SetDeadline", AT("01-15T08:00"));
    REFUSED(s, INVALID_ARGUMENT, "within 30 days", AS_HOST, "SetDeadline", AT("02-14T08:01"));
    CALL(s, AS_HOST, "SetDeadline", AT("02-14T08:00"));
    CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
    REFUSED(s, FAILED_PRECONDITION, "resume it", AS_HOST, "SetDeadline", AT("01-16T08:00"));
    sandbox_destroy(&s);
}

/* Rules: G8. */
static void a_host_who_plays_pays_for_them_and_cannot_stall_or_rush(void **state) {
    (void)state;
    sandbox_t *s = sandbox_new("hap-hunt");
    /* A seed would make it unrated. */
    CALL(s, AS_USER, "CreateMatch",
         "'game':'hap-hunt','pace':'correspondence','seats':[{'me':true},{}]");
    CALL(s, AS_PLATFORM, "JoinMatch", "'userId':'9','name':'bob'");
    REFUSED(s, FAILED_PRECONDITION, "only put a deadline off", AS_HOST, "SetDeadline",
            AT("01-15T08:01"));
    CALL(s, AS_HOST, "SetClockRules", "'earlyClose':false");
    assert_non_null(sandbox_event(s, BOB, "forfeit"));
    for (int used = 1; used < PLAYING_HOST_DELAYS_MAX; used++)
        CALL(s, AS_HOST, "SetDeadline", AT("01-20T08:00"));
    REFUSED(s, RESOURCE_EXHAUSTED, "5 times", AS_HOST, "SetDeadline", AT("01-21T08:00"));
    sandbox_destroy(&s);
}

/* Rules: G3. */
static void without_early_closing_a_phase_runs_to_its_deadline(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", "'earlyClose':false," SLOW);
    assert_true(sandbox_view(s, ANN)->settings->no_early_close);
    assert_int_equal(sandbox_view(s, ANN)->n_owed, 0);
    CALL(s, ANN, "SetReady", NO_FIELDS);
    CALL(s, BOB, "SetReady", NO_FIELDS);
    sandbox_wait(s, 24 * HOUR_MS - 1);
    assert_phase(s, "pregame", 0);
    sandbox_wait(s, 1);
    assert_phase(s, "draft", 1);

    sandbox_skip_to(s, "round", 1);
    CALL(s, ANN, "SetReady", NO_FIELDS);
    CALL(s, BOB, "SetReady", NO_FIELDS);
    assert_phase(s, "round", 1);
    CALL(s, AS_HOST, "SetClockRules", "'earlyClose':true");
    assert_phase(s, "round", 2);
    assert_contains(sandbox_json(s, sandbox_view(s, ANN)), "Say ready");
    sandbox_destroy(&s);
}

static void assert_extensions(sandbox_t *s, unsigned left, bool is_used) {
    const Hap__V1__Seat *seat = sandbox_view(s, AS_SPECTATOR)->seats[ANN];
    assert_int_equal(seat->extensions_left, left);
    assert_int_equal(seat->extension_used, is_used);
}

/* Rules: G4. */
static void the_host_says_how_many_extensions_players_get(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", "'extensions':0," SLOW);
    assert_extensions(s, 0, false);
    REFUSED(s, FAILED_PRECONDITION, "no extensions", ANN, "RequestExtension", NO_FIELDS);
    CALL(s, AS_HOST, "SetClockRules", "'extensions':2");
    CALL(s, ANN, "RequestExtension", NO_FIELDS);
    assert_extensions(s, 1, false);
    CALL(s, ANN, "RequestExtension", NO_FIELDS);
    assert_extensions(s, 0, true);
    assert_int_equal(sandbox_time_left(s), 48 * HOUR_MS);
    CALL(s, AS_HOST, "SetClockRules", "'extensions':1");
    assert_extensions(s, 0, true);
    REFUSED(s, FAILED_PRECONDITION, "your 2 extensions", ANN, "RequestExtension", NO_FIELDS);
    REFUSED(s, INVALID_ARGUMENT, "0 to 10", AS_HOST, "SetClockRules", "'extensions':11");
    REFUSED(s, INVALID_ARGUMENT, "what to change", AS_HOST, "SetClockRules", NO_FIELDS);
    sandbox_destroy(&s);

    s = sandbox_open("hap-hunt", SEATS);
    assert_extensions(s, 0, false);
    REFUSED(s, INVALID_ARGUMENT, "correspondence", AS_HOST, "SetClockRules", "'extensions':1");
    sandbox_destroy(&s);
}

static void the_trading_preset_lengthens_a_live_hunt(void **state) {
    (void)state;
    sandbox_t *s =
        sandbox_open("hap-hunt", "'preset':'Trading','phaseLengths':{'draft':45}," SEATS);
    assert_contains(sandbox_json(s, sandbox_view(s, ANN)->settings->phase_lengths),
                    "'open':1800,'pregame':180,'draft':45,'placement':120,'round':300");
    sandbox_destroy(&s);
    static const char *const cases[][3] = {
        {"hap-hunt", "'preset':'blitz'", "is no preset"},
        {"hap-hunt", "'preset':'trading','pace':'correspondence'", "for live play"},
        {"gyul-hap", "'preset':'trading'", "no such setting"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        s = sandbox_new(cases[i][0]);
        REFUSED(s, INVALID_ARGUMENT, cases[i][2], AS_PLATFORM, "CreateMatch",
                "'game':'%s',%s," SEATS, cases[i][0], cases[i][1]);
        sandbox_destroy(&s);
    }
}

static void nothing_is_stored_that_an_old_copy_would_get_wrong(void **state) {
    (void)state;
    static const char *const settings[] = {"'schedule':{'at':'21:00','zone':'UTC'}",
                                           "'earlyClose':false", "'extensions':0",
                                           "'preset':'trading'"};
    sandbox_t *s = sandbox_new("hap-hunt");
    s->readable = RECORD_FORMAT_1;
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        REFUSED(s, UNAVAILABLE, "upgrade", AS_PLATFORM, "CreateMatch",
                "'game':'hap-hunt',%s," SEATS, settings[i]);
    CALL(s, AS_PLATFORM, "CreateMatch", "'game':'hap-hunt'," SLOW);
    REFUSED(s, UNAVAILABLE, "upgrade", AS_HOST, "SetDeadline", AT("01-15T09:00"));
    s->readable = RECORD_FORMAT;
    REFUSED(s, FAILED_PRECONDITION, "earlier release", AS_HOST, "SetClockRules", "'extensions':0");
    CALL(s, AS_HOST, "SetDeadline", AT("01-15T09:00"));
    sandbox_wait(s, HOUR_MS);
    assert_phase(s, "draft", 1);
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_deadline_can_be_set_earlier_or_later_and_is_reminded_of),
        cmocka_unit_test(a_deadline_must_be_ahead_within_the_limit_and_not_in_a_pause),
        cmocka_unit_test(a_host_who_plays_pays_for_them_and_cannot_stall_or_rush),
        cmocka_unit_test(without_early_closing_a_phase_runs_to_its_deadline),
        cmocka_unit_test(the_host_says_how_many_extensions_players_get),
        cmocka_unit_test(the_trading_preset_lengthens_a_live_hunt),
        cmocka_unit_test(nothing_is_stored_that_an_old_copy_would_get_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
