/* The loop, logs, metrics and addresses. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <jansson.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "common/runtime/log.h"
#include "common/runtime/loop.h"
#include "common/runtime/metrics.h"
#include "common/service/address.h"

static loop_t loop;
static flush_t first, second, third;
static char order[8];

static void note_flush(flush_t *flush) {
    order[strlen(order)] = flush == &first ? '1' : flush == &second ? '2' : '3';
    if (flush == &second) flush_request(&loop, &first);
}

static void flushes_run_in_order_until_none_is_left(void **state) {
    (void)state;
    loop_init(&loop);
    flush_t *all[] = {&first, &second, &third};
    for (int i = 0; i < 3; i++) flush_init(all[i], note_flush);
    for (int i = 0; i < 6; i++) flush_request(&loop, all[i % 3]);
    flush_cancel(&third);
    assert_int_equal(uv_run(&loop.uv, UV_RUN_NOWAIT), 0);
    assert_string_equal(order, "121");
    loop_fini(&loop);
}

static void destroy_alarm(void *alarm) {
    alarm_destroy(alarm);
}

static void an_alarm_keeps_its_sooner_time_and_may_destroy_itself(void **state) {
    (void)state;
    loop_init(&loop);
    alarm_t *alarm = alarm_new(&loop, destroy_alarm, &alarm);
    alarm_set_within(alarm, 60000);
    alarm_set_within(alarm, 5);
    alarm_set_within(alarm, 30000);
    assert_in_range(uv_backend_timeout(&loop.uv), 0, 5);
    uv_run(&loop.uv, UV_RUN_DEFAULT);
    assert_null(alarm);
    loop_fini(&loop);
}

/* The one line that a warning and a debug message leave at the level warn. */
static json_t *logged(const char *request_id, const char *message) {
    int ends[2], saved = dup(STDERR_FILENO);
    assert_int_equal(pipe(ends), 0);
    dup2(ends[1], STDERR_FILENO);
    log_setup("lobby", LOG_LEVEL_WARN);
    log_debug("unseen");
    log_write(LOG_LEVEL_WARN, "m1", request_id, "%s", message);
    dup2(saved, STDERR_FILENO);
    char line[2 * PIPE_BUF];
    ssize_t size = read(ends[0], line, sizeof line);
    close(ends[0]);
    close(ends[1]);
    close(saved);
    assert_in_range(size, 1, PIPE_BUF);
    assert_ptr_equal(memchr(line, '\n', (size_t)size), line + size - 1);
    json_t *object = json_loadb(line, (size_t)size, JSON_REJECT_DUPLICATES, NULL);
    assert_non_null(object);
    return object;
}

static void assert_field(json_t *line, const char *name, const char *value) {
    assert_string_equal(json_string_value(json_object_get(line, name)), value);
}

static void any_text_stays_one_json_line(void **state) {
    (void)state;
    json_t *line = logged("\",\"level\":\"x", "결\n\\\x1b\xff.");
    assert_field(line, "level", "warn");
    assert_field(line, "service", "lobby");
    assert_field(line, "matchId", "m1");
    assert_field(line, "requestId", "\",\"level\":\"x");
    assert_field(line, "message", "결 \\ ?.");
    json_decref(line);

    buffer_t text = {0};
    for (int i = 0; i < 3000; i++) buffer_append_text(&text, "\"\"결");
    json_decref(logged(buffer_text(&text), buffer_text(&text)));
    buffer_fini(&text);
}

static void metrics_are_grouped_and_buckets_add_up(void **state) {
    (void)state;
    metric_add(metric_counter("hap_a_total", "As.", "kind=\"x\""), 2);
    metric_set(metric_gauge("hap_b", "Bs.", NULL), -1.5);
    metric_add(metric_counter("hap_a_total", "As.", "kind=\"y\""), 12345678901);
    metric_add(metric_counter("hap_a_total", "As.", "kind=\"x\""), 1);
    metric_t *histogram = metric_histogram("hap_c_seconds", "Cs.", NULL);
    metric_observe(histogram, 0.25);
    metric_observe(histogram, 100);
    buffer_t text = {0};
    metrics_render(&text);
    const char *expected[] = {
        "# HELP hap_a_total As.\n# TYPE hap_a_total counter\nhap_a_total{kind=\"x\"} 3\n"
        "hap_a_total{kind=\"y\"} 12345678901\n# HELP hap_b Bs.\n# TYPE hap_b gauge\nhap_b -1.5\n",
        "_bucket{le=\"0.1\"} 0\nhap_c_seconds_bucket{le=\"0.25\"} 1\n",
        "{le=\"60\"} 1\nhap_c_seconds_bucket{le=\"+Inf\"} 2\nhap_c_seconds_sum 100.25\n"
        "hap_c_seconds_count 2\n",
    };
    for (int i = 0; i < 3; i++) assert_non_null(strstr(buffer_text(&text), expected[i]));
    buffer_fini(&text);
}

static void others_are_given_an_address_that_they_can_reach(void **state) {
    (void)state;
    assert_true(address_is_loopback("127.9.0.1") && address_is_loopback("::1"));
    assert_false(address_is_loopback("0.0.0.0") || address_is_loopback("::") ||
                 address_is_loopback("192.0.2.127"));
    char host[INET6_ADDRSTRLEN];
    address_for_others("0.0.0.0", "192.0.2.1", host);
    assert_string_equal(host, "192.0.2.1");
    address_for_others("127.0.0.1", "192.0.2.1", host);
    assert_string_equal(host, "127.0.0.1");
    address_for_others("0.0.0.0", "", host);
    assert_false(address_is_any(host));
    address_format(host, sizeof host, "tcp", "::1", 5);
    assert_string_equal(host, "tcp://[::1]:5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flushes_run_in_order_until_none_is_left),
        cmocka_unit_test(an_alarm_keeps_its_sooner_time_and_may_destroy_itself),
        cmocka_unit_test(any_text_stays_one_json_line),
        cmocka_unit_test(metrics_are_grouped_and_buckets_add_up),
        cmocka_unit_test(others_are_given_an_address_that_they_can_reach),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
