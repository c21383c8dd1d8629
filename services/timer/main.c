#include <stdlib.h>

#include "common/base/memory.h"
#include "common/worker/worker.h"
#include "services/timer/match_metrics.h"
#include "services/timer/recount.h"
#include "services/timer/relay.h"
#include "services/timer/schedule.h"

typedef struct {
    worker_t *worker;
    relay_t relay;
    schedule_t *schedule;
    recount_t *recount;
} timer_state_t;

static status_t start(service_t *service, void **state, problem_t *problem) {
    (void)problem;
    timer_state_t *timer = memory_new(sizeof *timer);
    timer->worker = worker_new(service);
    timer->relay.service = service;
    timer->relay.webhooks = webhooks_new(service, timer->worker);
    timer->schedule = schedule_new(service, relay_consumer(&timer->relay));
    timer->recount = recount_new(service);
    admin_port_collect(match_metrics_collect);
    *state = timer;
    return STATUS_OK;
}

static void drain(void *state) {
    timer_state_t *timer = state;
    schedule_drain(timer->schedule);
}

static bool is_idle(void *state) {
    timer_state_t *timer = state;
    return webhooks_is_idle(timer->relay.webhooks) && schedule_is_idle(timer->schedule) &&
           worker_is_idle(timer->worker);
}

static void stop(void *state) {
    timer_state_t *timer = state;
    webhooks_destroy(&timer->relay.webhooks);
    worker_destroy(&timer->worker);
    schedule_destroy(&timer->schedule);
    recount_destroy(&timer->recount);
    free(timer);
}

int main(int argc, char **argv) {
    static const service_spec_t spec = {
        .kind = SERVICE_TIMER,
        .summary = "Fires deadlines, notices outages, and passes changes on to platforms.",
        .start = start,
        .drain = drain,
        .is_idle = is_idle,
        .stop = stop,
    };
    return service_main(&spec, argc, argv);
}
