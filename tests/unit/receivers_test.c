#include "services/timer/receivers.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

typedef struct {
    receivers_t *receivers;
    unsigned match_count;
    receiver_t *last_slot;
} fixture_t;

static webhook_name_t name_match(unsigned number) {
    char id[MATCH_ID_SIZE];
    snprintf(id, sizeof id, "h%015u", number);
    return webhook_name(id, WEBHOOK_OF_MATCH);
}

/* Asks for slots for `count` new matches, and returns how many got one. */
static unsigned ask(fixture_t *fixture, unsigned count, const char *url, bool has_own_paths) {
    unsigned taken = 0;
    for (unsigned i = 0; i < count; i++) {
        char full[100];
        webhook_name_t name = name_match(fixture->match_count++);
        snprintf(full, sizeof full, "%s%s", url, has_own_paths ? name.text : "");
        receiver_t *slot = receivers_take(fixture->receivers, full, false, &name);
        if (slot) fixture->last_slot = slot;
        taken += slot != NULL;
    }
    return taken;
}

static void a_url_gets_a_quarter_of_the_slots_and_a_host_half(void **state) {
    (void)state;
    fixture_t fixture = {receivers_new()};
    assert_int_equal(ask(&fixture, 2000, "https://a.example/hook", false), 128);
    assert_int_equal(ask(&fixture, 2000, "https://a.example/?match=", true), 128);
    assert_int_equal(receivers_waiting_count(fixture.receivers), 4000 - 256);
    assert_int_equal(ask(&fixture, 1, "https://a.example/other", false), 0);
    assert_int_equal(ask(&fixture, 1, "https://a.example:8443/hook", false), 1);
    receivers_destroy(&fixture.receivers);
}

static void hosts_that_hang_come_to_share_the_slots_and_leave_some(void **state) {
    (void)state;
    enum { HOSTS = 7 };
    fixture_t fixture = {receivers_new()};
    receiver_t *slots[RECEIVER_SLOTS];
    size_t first = 0, end = 0;
    char url[100];
    webhook_name_t name;
    for (unsigned number = 0; number < HOSTS * 3000; number++) {
        name = name_match(fixture.match_count++);
        snprintf(url, sizeof url, "https://%u.example/%u", number / 3000, number);
        receiver_t *slot = receivers_take(fixture.receivers, url, false, &name);
        if (slot) slots[end++] = slot;
    }
    /* The posts time out, the oldest first. */
    while (first < 5 * (size_t)RECEIVER_SLOTS) {
        receivers_release(fixture.receivers, slots[first++ % RECEIVER_SLOTS]);
        for (receiver_t *slot; (slot = receivers_take_waiting(fixture.receivers, &name));)
            slots[end++ % RECEIVER_SLOTS] = slot;
    }
    assert_in_range(RECEIVER_SLOTS - (end - first), 60, 68);
    assert_int_equal(ask(&fixture, 10, "https://healthy.example/", false), 10);
    receivers_destroy(&fixture.receivers);
}

static void waiting_matches_go_in_order_and_wait_once(void **state) {
    (void)state;
    fixture_t fixture = {receivers_new()};
    const char *url = "http://a.example";
    unsigned taken = ask(&fixture, 200, url, false);
    webhook_name_t name = name_match(taken);
    assert_null(receivers_take(fixture.receivers, url, false, &name));
    for (unsigned number = taken; number < 200; number++) {
        webhook_name_t expected = name_match(number);
        assert_true(receivers_is_waiting(fixture.receivers, &expected));
        assert_null(receivers_take_waiting(fixture.receivers, &name));
        receivers_release(fixture.receivers, fixture.last_slot);
        assert_non_null(receivers_take_waiting(fixture.receivers, &name));
        assert_string_equal(name.text, expected.text);
        assert_false(receivers_is_waiting(fixture.receivers, &expected));
    }
    assert_int_equal(receivers_waiting_count(fixture.receivers), 0);
    receivers_destroy(&fixture.receivers);
}

static void a_host_with_a_full_queue_leaves_room_in_the_others(void **state) {
    (void)state;
    fixture_t fixture = {receivers_new()};
    ask(&fixture, 2 * RECEIVER_WAITING_MAX, "https://a.example/", true);
    assert_int_equal(receivers_waiting_count(fixture.receivers), RECEIVER_WAITING_MAX);
    unsigned taken = ask(&fixture, 1000, "https://b.example/", false);
    assert_int_equal(receivers_waiting_count(fixture.receivers),
                     RECEIVER_WAITING_MAX + 1000 - taken);
    receivers_destroy(&fixture.receivers);
}

static void a_paced_url_gets_one_slot_for_all_its_threads(void **state) {
    (void)state;
    receivers_t *receivers = receivers_new();
    webhook_name_t names[] = {name_match(0), name_match(1), name_match(2)}, next;
    receiver_t *slot = receivers_take(receivers, "https://a.example/1", true, &names[0]);
    assert_null(receivers_take(receivers, "https://a.example/1?thread_id=5", true, &names[1]));
    assert_non_null(receivers_take(receivers, "https://a.example/2", true, &names[2]));
    assert_null(receivers_take_waiting(receivers, &next));
    receivers_release(receivers, slot);
    assert_non_null(receivers_take_waiting(receivers, &next));
    assert_string_equal(next.text, names[1].text);
    receivers_destroy(&receivers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_url_gets_a_quarter_of_the_slots_and_a_host_half),
        cmocka_unit_test(hosts_that_hang_come_to_share_the_slots_and_leave_some),
        cmocka_unit_test(a_paced_url_gets_one_slot_for_all_its_threads),
        cmocka_unit_test(waiting_matches_go_in_order_and_wait_once),
        cmocka_unit_test(a_host_with_a_full_queue_leaves_room_in_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
