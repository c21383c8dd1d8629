#include "common/store/redis_health.h"

#include "common/runtime/log.h"
#include "common/store/redis_wire.h"

enum {
    PROBE_MS = 1000,
    /* A Redis at its memory limit takes a write now and then. That is not the end of the trouble.
     */
    RECOVERY_MS = 2500,
};

/* A script that declares no flags counts as a write, so Redis refuses this one whenever it would
 * refuse a commit. It changes nothing, and reaches neither the disk nor the replicas. */
static const char probe_script[] = "#!lua\nreturn 1";

void redis_health_observe(redis_health_t *health, const redisReply *error) {
    if (!redis_error_is(error, "OOM") && !redis_error_is(error, "MISCONF") &&
        !redis_error_is(error, "NOREPLICAS")) {
        return;
    }
    if (!health->is_refusing_writes) {
        log_error("Redis at %s refuses writes: %s", redis_link_name(health->link), error->str);
    }
    health->is_refusing_writes = true;
    health->refused_ms = loop_now_ms(health->loop);
}

static void on_probed(link_request_t *request, const redisReply *reply) {
    redis_health_t *health = CONTAINER_OF(request, redis_health_t, probe);
    if (!reply) return;
    redis_health_observe(health, reply);
    if (health->is_refusing_writes &&
        loop_now_ms(health->loop) - health->refused_ms >= RECOVERY_MS) {
        health->is_refusing_writes = false;
        log_info("Redis at %s takes writes again", redis_link_name(health->link));
    }
}

static void on_alarm(void *context) {
    redis_health_t *health = context;
    if (list_is_empty(&health->probe.in_list) && !redis_link_send(health->link, &health->probe)) {
        on_probed(&health->probe, NULL);
    }
    alarm_set(health->alarm, loop_until_tick_ms(health->loop, PROBE_MS));
}

void redis_health_init(redis_health_t *health, loop_t *loop, redis_link_t *link) {
    *health = (redis_health_t){.loop = loop, .link = link, .probe.answered = on_probed};
    list_init(&health->probe.in_list);
    redis_encode_words(&health->probe_command, "EVAL", probe_script, "0", NULL);
    health->probe.command = buffer_bytes(&health->probe_command);
    health->alarm = alarm_new(loop, on_alarm, health);
    alarm_set(health->alarm, PROBE_MS);
}

void redis_health_fini(redis_health_t *health) {
    alarm_destroy(&health->alarm);
    buffer_fini(&health->probe_command);
}
