#include "common/service/redis_check.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/runtime/log.h"
#include "common/runtime/metrics.h"
#include "common/store/redis_info.h"

enum { CHECK_MS = 2000, CONNECT_POLL_MS = 50 };

/* What one primary has answered in the present round. */
typedef struct {
    redis_check_t *check;
    char name[REDIS_HOST_SIZE + sizeof ":65535"];
    bool has_answered;
    char unsafe_values[REDIS_SAFETY_RULE_COUNT][REDIS_INFO_VALUE_SIZE]; /* Empty where safe. */
} primary_t;

struct redis_check {
    loop_t *loop;
    redis_t *redis;
    const registry_t *registry;
    alarm_t *alarm;
    metric_t *gauges[REDIS_SAFETY_RULE_COUNT];
    buffer_t warned[REDIS_SAFETY_RULE_COUNT]; /* The primaries that the last warning named. */
    bool has_checked;
    bool has_warned_of_info;
    bool has_logged_obstacle;
    problem_t refusal; /* Of functions. Its text is empty unless the last round met one. */

    /* The round under way. */
    primary_t *primaries;
    size_t count;
    size_t calls_left;
    problem_t new_refusal;
};

static const char *refusal_of(const redis_check_t *check) {
    return *check->refusal.text ? check->refusal.text : registry_refusal(check->registry);
}

const char *redis_check_obstacle(const redis_check_t *check) {
    if (refusal_of(check)) return refusal_of(check);
    if (!check->has_checked) return "Redis has not been checked yet";
    return registry_has_joined(check->registry) ? NULL : "this copy has not joined the others yet";
}

static void report_rule(redis_check_t *check, size_t index) {
    const redis_safety_rule_t *rule = &REDIS_SAFETY_RULES[index];
    buffer_t names = {0};
    const char *value = NULL;
    bool have_all_answered = true;
    for (const primary_t *node = check->primaries; node < check->primaries + check->count; node++) {
        have_all_answered &= node->has_answered;
        if (!*node->unsafe_values[index]) continue;
        buffer_printf(&names, "%s%s", value ? ", " : "", node->name);
        value = node->unsafe_values[index];
    }
    /* A primary that is away may be the unsafe one, so a warning stands until all have answered. */
    bool is_news = strcmp(buffer_text(&names), buffer_text(&check->warned[index])) != 0 &&
                   (have_all_answered || check->warned[index].size == 0);
    if (!is_news) {
        buffer_fini(&names);
        return;
    }
    if (value) {
        log_warn("Redis at %s has %s %s, so %s; set %s %s", buffer_text(&names), rule->setting,
                 value, rule->danger, rule->setting, rule->safe_value);
    } else {
        log_info("Redis now has %s %s", rule->setting, rule->safe_value);
    }
    metric_set(check->gauges[index], value != NULL);
    buffer_fini(&check->warned[index]);
    check->warned[index] = names;
}

static void finish_call(redis_check_t *check) {
    if (--check->calls_left > 0) return;
    for (size_t i = 0; i < REDIS_SAFETY_RULE_COUNT; i++) report_rule(check, i);
    check->has_checked = true;
    check->refusal = check->new_refusal;
    const char *refusal = refusal_of(check);
    if (refusal && !check->has_logged_obstacle) log_error("not ready: %s", refusal);
    check->has_logged_obstacle = refusal != NULL;
    alarm_set(check->alarm, loop_until_tick_ms(check->loop, CHECK_MS));
}

static void on_info(void *context, const redis_result_t *result) {
    primary_t *primary = context;
    redis_check_t *check = primary->check;
    primary->has_answered = result->reply && result->reply->str;
    for (size_t i = 0; i < REDIS_SAFETY_RULE_COUNT && primary->has_answered; i++) {
        char *value = primary->unsafe_values[i];
        if (!redis_info_breaks(result->reply->str, &REDIS_SAFETY_RULES[i], value)) *value = '\0';
    }
    if (result->status == STATUS_INTERNAL && !check->has_warned_of_info) {
        log_warn("cannot tell whether Redis at %s keeps its data. %s", primary->name,
                 result->problem->text);
        check->has_warned_of_info = true;
    }
    finish_call(check);
}

static void on_functions_tried(void *context, const redis_result_t *result) {
    primary_t *primary = context;
    if (result->status == STATUS_INTERNAL) {
        problem_set(&primary->check->new_refusal, result->status,
                    "Redis at %s must be version 7 or later, and allow FCALL and FUNCTION LOAD. %s",
                    primary->name, result->problem->text);
    }
    finish_call(primary->check);
}

static void start_round(void *context) {
    redis_check_t *check = context;
    if (!redis_is_ready(check->redis)) {
        alarm_set(check->alarm, CONNECT_POLL_MS);
        return;
    }
    redis_primary_t listed[REDIS_NODES_MAX];
    check->count = redis_primaries(check->redis, listed);
    check->primaries = memory_resize(check->primaries, check->count * sizeof *check->primaries);
    check->calls_left = 2 * check->count;
    *check->new_refusal.text = '\0';
    for (size_t i = 0; i < check->count; i++) {
        primary_t *primary = &check->primaries[i];
        *primary = (primary_t){check};
        snprintf(primary->name, sizeof primary->name, "%s", listed[i].name);
        redis_ask_info(check->redis, listed[i].slot, on_info, primary);
        redis_try_functions(check->redis, listed[i].slot, on_functions_tried, primary);
    }
}

redis_check_t *redis_check_new(loop_t *loop, store_t *store, const registry_t *registry) {
    redis_check_t *check = memory_new(sizeof *check);
    check->loop = loop;
    check->redis = store_redis(store);
    check->registry = registry;
    for (size_t i = 0; i < REDIS_SAFETY_RULE_COUNT; i++) {
        char labels[64];
        snprintf(labels, sizeof labels, "setting=\"%s\"", REDIS_SAFETY_RULES[i].setting);
        check->gauges[i] = metric_gauge(
            "hap_redis_unsafe", "1 while this setting lets a Redis primary lose matches.", labels);
    }
    check->alarm = alarm_new(loop, start_round, check);
    alarm_set(check->alarm, 0);
    return check;
}

void redis_check_destroy(redis_check_t **check) {
    if (!*check) return;
    alarm_destroy(&(*check)->alarm);
    for (size_t i = 0; i < REDIS_SAFETY_RULE_COUNT; i++) buffer_fini(&(*check)->warned[i]);
    free((*check)->primaries);
    free(*check);
    *check = NULL;
}
