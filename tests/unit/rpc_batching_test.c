/* Which calls wait for others to share their frame. No test here depends on how long anything
 * takes: the time to wait is either far longer than the test, or only has to pass. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/base/methods.h"
#include "common/rpc/batching.h"
#include "hap/v1/gyul.pb-c.h"
#include "hap/v1/hunt.pb-c.h"
#include "tests/support/rpc_rig.h"

enum { WAIT_MS = 5, HOUR_MS = 3600 * 1000, TURNS = 5 };

static rig_t rig;
static rig_copy_t *const copy = &rig.copies[0];

static void a_call_waits_only_soon_after_one_about_another_match(void **state) {
    (void)state;
    batching_t batching = {0};
    for (int order = 0; order < 6; order++)
        assert_false(batching_should_wait(&batching, 1, 1000, WAIT_MS));
    assert_true(batching_should_wait(&batching, 2, 1001, WAIT_MS));
    assert_true(batching_should_wait(&batching, 2, 1004, WAIT_MS));
    assert_false(batching_should_wait(&batching, 2, 1005, WAIT_MS));
    assert_true(batching_should_wait(&batching, 1, 1009, WAIT_MS));
}

static void calls_that_come_one_at_a_time_never_wait(void **state) {
    (void)state;
    batching_t batching = {0};
    for (int64_t i = 1; i < 100; i++)
        assert_false(batching_should_wait(&batching, (uint64_t)i, i * WAIT_MS, WAIT_MS));
}

static void no_call_waits_in_a_game_where_speed_counts(void **state) {
    (void)state;
    assert_true(method_of_request(&hap__v1__submit_order_request__descriptor)->may_wait);
    for (const method_spec_t *spec = method_specs; spec < method_specs + method_count; spec++)
        if (spec->service == &hap__v1__gyul_service__descriptor) assert_false(spec->may_wait);
}

static int set_up(void **state) {
    (void)state;
    rig_init_connected(&rig, NULL);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    rig_fini(&rig);
    return 0;
}

static void call(const char *match_id, int64_t batch_ms, rig_outcome_t *outcome) {
    Hap__Internal__V1__AdvanceRequest message = HAP__INTERNAL__V1__ADVANCE_REQUEST__INIT;
    rpc_request_t request = {SERVICE_RESOLVER, RIG_METHOD, &message.base, .match_id = match_id,
                             .batch_ms = batch_ms};
    rpc_call(rig.client, &request, rig_record, outcome);
}

static void a_call_that_must_go_takes_those_that_wait_along(void **state) {
    (void)state;
    rig_outcome_t outcome = {0};
    call("a", HOUR_MS, &outcome);
    RIG_UNTIL(&rig, outcome.ends == 1);
    call("b", HOUR_MS, &outcome);
    for (int i = 0; i < TURNS; i++) rig_turn(&rig);
    assert_int_equal(copy->calls, 1);
    call("c", 0, &outcome);
    RIG_UNTIL(&rig, outcome.ends == 3);
    assert_int_equal(outcome.failures, 0);
}

static void a_call_that_nobody_joins_goes_when_its_time_is_up(void **state) {
    (void)state;
    rig_outcome_t outcome = {0};
    call("a", WAIT_MS, &outcome);
    /* The loop's clock stands still until it turns, so the next call is sure to wait. */
    loop_flush(&rig.loop);
    call("b", WAIT_MS, &outcome);
    assert_true(list_is_empty(&rig.loop.flushes));
    RIG_UNTIL(&rig, outcome.ends == 2);
    assert_int_equal(outcome.failures, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_waits_only_soon_after_one_about_another_match),
        cmocka_unit_test(calls_that_come_one_at_a_time_never_wait),
        cmocka_unit_test(no_call_waits_in_a_game_where_speed_counts),
        cmocka_unit_test_setup_teardown(a_call_that_must_go_takes_those_that_wait_along, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_call_that_nobody_joins_goes_when_its_time_is_up, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
