/* CreateMatch's `startsAt`. */
#include "common/base/format.h"
#include "common/base/message.h"
#include "common/match/limits.h"
#include "common/record/audit.h"
#include "tests/support/sandbox.h"

/* Two hours after SANDBOX_START_MS. */
#define AT_TEN "'startsAt':'2027-01-15T10:00:00Z',"
#define ONE_FREE "'seats':[{'name':'ann'},{'name':'bob'},{}]"
#define HOUR_MS INT64_C(3600000)
#define TEN_MS (SANDBOX_START_MS + 2 * HOUR_MS)

static int64_t deadline_ms(sandbox_t *s) {
    return timestamp_ms(sandbox_view(s, AS_HOST)->deadline);
}

static void step_clock(sandbox_t *s, int64_t by_ms) {
    s->now_ms += by_ms;
    assert_int_equal(sandbox_apply(s, due_clock_step(s->match, by_ms, s->now_ms, &s->arena)),
                     STATUS_OK);
}

static void a_full_match_waits_for_its_time_and_verifies(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", AT_TEN ONE_FREE);
    assert_int_equal(timestamp_ms(sandbox_view(s, AS_SPECTATOR)->settings->starts_at), TEN_MS);
    CALL(s, AS_USER, "JoinMatch", "'invitation':'%s'",
         ((Hap__V1__GetLinksResponse *)CALL(s, AS_HOST, "GetLinks", NO_FIELDS))->invitation);
    REFUSED(s, FAILED_PRECONDITION, "every seat is taken", AS_PLATFORM, "JoinMatch",
            "'userId':'9'");
    REFUSED(s, FAILED_PRECONDITION, "", AS_HOST, "PauseMatch", NO_FIELDS);
    CALL(s, BOB, "LeaveMatch", NO_FIELDS);
    CALL(s, AS_PLATFORM, "JoinMatch", "'userId':'id-9','name':'dee'");
    assert_int_equal(deadline_ms(s), TEN_MS);
    sandbox_wait(s, 2 * HOUR_MS - 1);
    assert_phase(s, "open", 0);
    sandbox_wait(s, 1);
    assert_phase(s, "pregame", 0);

    CALL(s, AS_HOST, "AbortMatch", NO_FIELDS);
    const Hap__V1__ExportResponse *export = CALL(s, AS_HOST, "Export", NO_FIELDS);
    assert_int_equal(match_audit(export, NULL, &s->problem), STATUS_OK);
    assert_lacks(sandbox_json(s, export->record), "id-9");
    sandbox_destroy(&s);
}

static void free_seats_go_as_fill_with_says(void **state) {
    (void)state;
    const struct {
        const char *fill, *phase;
        size_t seats;
    } cases[] = {{"", "aborted", 3}, {"nobody", "pregame", 2}, {"greedy", "pregame", 3}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sandbox_t *s = sandbox_open("hap-hunt", AT_TEN "'fillWith':'%s'," ONE_FREE, cases[i].fill);
        sandbox_wait(s, 2 * HOUR_MS);
        assert_phase(s, cases[i].phase, 0);
        assert_int_equal(sandbox_view(s, AS_HOST)->n_seats, cases[i].seats);
        sandbox_destroy(&s);
    }
}

static void links_are_waited_for_only_after_an_early_start(void **state) {
    (void)state;
    for (int is_early = 0; is_early <= 1; is_early++) {
        sandbox_t *s = sandbox_open("hap-hunt", AT_TEN "'links':true,'phaseSeconds':40," TWO_SEATS);
        if (is_early)
            CALL(s, AS_HOST, "StartMatch", NO_FIELDS);
        else
            sandbox_wait(s, 2 * HOUR_MS);
        assert_phase(s, "pregame", 0);
        assert_int_equal(sandbox_time_left(s), (is_early ? LIVE_OPEN_SECONDS : 40) * SECOND_MS);
        sandbox_destroy(&s);
    }
}

static void the_time_moves_only_if_it_passed_while_nobody_could_join(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", AT_TEN ONE_FREE);
    step_clock(s, -HOUR_MS);
    step_clock(s, HOUR_MS);
    step_clock(s, HOUR_MS / 2);
    assert_false(sandbox_outage(s, HOUR_MS / 2));
    assert_int_equal(deadline_ms(s), TEN_MS);
    assert_true(sandbox_outage(s, 5 * HOUR_MS));
    assert_int_equal(sandbox_time_left(s), HOUR_MS);
    step_clock(s, 5 * HOUR_MS);
    assert_int_equal(sandbox_time_left(s), HOUR_MS);
    sandbox_destroy(&s);

    s = sandbox_open("hap-hunt", AT_TEN "'phaseSeconds':40," TWO_SEATS);
    CALL(s, AS_HOST, "ExtendPhase", "'seconds':3600");
    assert_int_equal(deadline_ms(s), TEN_MS + HOUR_MS);
    assert_false(sandbox_outage(s, 5 * HOUR_MS));
    sandbox_wait(s, 0);
    assert_phase(s, "pregame", 0);
    assert_int_equal(sandbox_time_left(s), 40 * SECOND_MS);
    sandbox_destroy(&s);
}

static void a_time_is_refused_if_past_far_off_or_unknown_to_another_copy(void **state) {
    (void)state;
    const char *const times[] = {"0001-01-01T00:00:00Z", "1970-01-01T00:00:00Z",
                                 "2027-01-15T08:00:00Z", "2027-02-14T08:00:01Z"};
    sandbox_t *s = sandbox_new("hap-hunt");
    for (size_t i = 0; i < sizeof times / sizeof *times; i++)
        REFUSED(s, INVALID_ARGUMENT, "at most 30 days", AS_PLATFORM, "CreateMatch",
                "'game':'hap-hunt','startsAt':'%s'," TWO_SEATS, times[i]);
    s->readable = RECORD_FORMAT_1;
    REFUSED(s, UNAVAILABLE, "upgrade", AS_PLATFORM, "CreateMatch",
            "'game':'hap-hunt'," AT_TEN TWO_SEATS);
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_match_waits_for_its_time_and_verifies),
        cmocka_unit_test(free_seats_go_as_fill_with_says),
        cmocka_unit_test(links_are_waited_for_only_after_an_early_start),
        cmocka_unit_test(the_time_moves_only_if_it_passed_while_nobody_could_join),
        cmocka_unit_test(a_time_is_refused_if_past_far_off_or_unknown_to_another_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
