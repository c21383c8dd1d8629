#include "services/timer/schedule.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/refusal.h"
#include "common/runtime/log.h"
#include "common/runtime/metrics.h"
#include "common/store/pulse.h"
#include "common/store/registry.h"
#include "services/timer/deadlines.h"
#include "services/timer/outbox.h"
#include "services/timer/retention.h"

enum {
    PULSE_MS = 1000,
    WAITING_TICK_MS = 100,
    /* By then every shard has been tried again, and not only those of a healthy primary. */
    REPLICAS_RECOVERY_MS = 3 * PULSE_MS,
    TICK_OFFSET_MS = 30, /* Just after the heartbeats, to act on a fresh list of copies. */
};

_Static_assert(3 * PULSE_MS <= STORE_OUTAGE_MS, "one missed pulse is no outage");

struct schedule {
    service_t *service;
    consumer_t consumer;
    sweeper_t *sweepers[QUEUE_KINDS];
    alarm_t *alarm;
    int64_t pulse;    /* The number of the period that was last pulsed. */
    size_t pulsing;   /* Shards that have not answered yet. */
    int64_t gap_ms;   /* The longest outage that they have reported. */
    bool has_missed;  /* One of them could not be reached. */
    bool has_pulsed;  /* Every shard has answered once, if only that Redis is full. */
    metric_t *outage; /* Seconds. */
    metric_t *replicas_missing;
    int64_t unconfirmed_ms; /* When replicas last failed to confirm a pulse. */
};

static void follow_replicas(schedule_t *schedule, const pulse_result_t *result) {
    int64_t now_ms = loop_now_ms(schedule->service->loop);
    bool were_missing = metric_value(schedule->replicas_missing) > 0;
    if (result->status != STATUS_OK && problem_is(result->problem, KEY_STORE_REPLICAS_SLOW)) {
        schedule->unconfirmed_ms = now_ms;
        metric_set(schedule->replicas_missing, 1);
        if (were_missing) return;
        log_error("Redis's replicas do not confirm writes, so play has stopped: start them, or "
                  "lower HAP_WAIT_REPLICAS");
    } else if (were_missing && result->status == STATUS_OK &&
               now_ms - schedule->unconfirmed_ms >= REPLICAS_RECOVERY_MS) {
        metric_set(schedule->replicas_missing, 0);
        log_info("Redis's replicas confirm writes again");
    }
}

static void on_pulsed(void *context, const pulse_result_t *result) {
    schedule_t *schedule = context;
    follow_replicas(schedule, result);
    if (result->outage_ms > schedule->gap_ms) schedule->gap_ms = result->outage_ms;
    schedule->has_missed |= result->status == STATUS_UNAVAILABLE;
    if (--schedule->pulsing > 0) return;
    schedule->has_pulsed |= !schedule->has_missed;
    schedule->has_missed = false;
    if (schedule->gap_ms == 0) return;
    double seconds = (double)schedule->gap_ms / 1000;
    log_warn("An outage of %.1f s is over; open phases get the time back", seconds);
    metric_add(schedule->outage, seconds);
    schedule->gap_ms = 0;
}

/* Every timer pulses every shard, so that the death of one leaves no gap. */
static void pulse(schedule_t *schedule, int64_t now_ms) {
    store_t *store = schedule->service->store;
    if (now_ms / PULSE_MS == schedule->pulse || !redis_is_ready(store_redis(store))) return;
    schedule->pulse = now_ms / PULSE_MS;
    schedule->pulsing += STORE_SHARDS;
    pulse_send_all(store, on_pulsed, schedule);
}

static void deal_shards(schedule_t *schedule) {
    size_t member_count = 0, rank = 0, count = 1;
    const registry_member_t *members = registry_members(schedule->service->registry, &member_count);
    for (size_t i = 0; i < member_count; i++) {
        if (strcmp(members[i].service, service_kind_name(SERVICE_TIMER)) != 0) continue;
        int order = strcmp(members[i].id, schedule->service->copy_id);
        rank += order < 0;
        count += order != 0;
    }
    for (size_t kind = 0; kind < QUEUE_KINDS; kind++) {
        sweeper_set_share(schedule->sweepers[kind], rank, count);
    }
}

static void on_tick(void *context) {
    schedule_t *schedule = context;
    int64_t now_ms = store_now_ms(schedule->service->store);
    deal_shards(schedule);

    /* While a service is missing players may be shut out, so no clock runs against them. */
    bool is_playable = registry_is_complete(schedule->service->registry);
    if (is_playable) pulse(schedule, now_ms);
    sweeper_set_paused(schedule->sweepers[QUEUE_DUE], !is_playable);
    /* If this timer started under a wrong clock, finished matches look old until it has pulsed. */
    sweeper_set_paused(schedule->sweepers[QUEUE_OVER], !schedule->has_pulsed);
    int64_t tick_ms =
        is_playable && schedule->pulse == now_ms / PULSE_MS ? PULSE_MS : WAITING_TICK_MS;
    alarm_set(schedule->alarm, tick_ms - (now_ms - TICK_OFFSET_MS) % tick_ms);
}

schedule_t *schedule_new(service_t *service, consumer_t consumer) {
    schedule_t *schedule = memory_new(sizeof *schedule);
    schedule->service = service;
    schedule->consumer = consumer;
    schedule->sweepers[QUEUE_DUE] = deadlines_new(service);
    schedule->sweepers[QUEUE_OUTBOX] = outbox_new(service->loop, &schedule->consumer);
    schedule->sweepers[QUEUE_OVER] = retention_new(service->loop, &schedule->consumer,
                                                   service->settings->retention_seconds * 1000);
    sweeper_set_paused(schedule->sweepers[QUEUE_OUTBOX], false);
    schedule->outage = metric_counter("hap_outage_seconds_total",
                                      "Time that this timer found lost to outages.", NULL);
    schedule->replicas_missing = metric_gauge(
        "hap_redis_replicas_missing", "1 while too few replicas confirm a primary's writes.", NULL);
    schedule->alarm = alarm_new(service->loop, on_tick, schedule);
    alarm_set(schedule->alarm, 0);
    return schedule;
}

void schedule_destroy(schedule_t **schedule) {
    if (!*schedule) return;
    for (size_t kind = 0; kind < QUEUE_KINDS; kind++) sweeper_destroy(&(*schedule)->sweepers[kind]);
    alarm_destroy(&(*schedule)->alarm);
    free(*schedule);
    *schedule = NULL;
}

void schedule_drain(schedule_t *schedule) {
    alarm_stop(schedule->alarm);
    for (size_t kind = 0; kind < QUEUE_KINDS; kind++) {
        sweeper_set_paused(schedule->sweepers[kind], true);
    }
}

bool schedule_is_idle(const schedule_t *schedule) {
    for (size_t kind = 0; kind < QUEUE_KINDS; kind++) {
        if (!sweeper_is_idle(schedule->sweepers[kind])) return false;
    }
    return true;
}
