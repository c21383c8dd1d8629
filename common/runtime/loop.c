#include "common/runtime/loop.h"

#include <sodium.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/runtime/log.h"
#include "common/runtime/png.h"

struct alarm {
    uv_timer_t timer;
    alarm_fn *ring;
    void *context;
};

void loop_init(loop_t *loop) {
    int error = uv_loop_init(&loop->uv);
    if (error || sodium_init() < 0) {
        log_error("cannot start: %s", error ? uv_strerror(error) : "libsodium failed");
        exit(EXIT_FAILURE);
    }
    uv_prepare_init(&loop->uv, &loop->before_sleep);
    list_init(&loop->flushes);
    struct timespec wall;
    clock_gettime(CLOCK_REALTIME, &wall);
    loop->tick_offset_ms = wall.tv_sec * 1000 + wall.tv_nsec / 1000000 - loop_now_ms(loop);
}

void loop_flush(loop_t *loop) {
    while (!list_is_empty(&loop->flushes)) {
        flush_t *flush = CONTAINER_OF(loop->flushes.next, flush_t, link);
        list_remove(&flush->link);
        flush->run(flush);
    }
    uv_prepare_stop(&loop->before_sleep);
}

static void run_flushes(uv_prepare_t *before_sleep) {
    loop_flush(CONTAINER_OF(before_sleep, loop_t, before_sleep));
}

static void count_closing(uv_handle_t *handle, void *count) {
    if (uv_is_closing(handle)) ++*(int *)count;
}

void loop_fini(loop_t *loop) {
    png_stop();
    /* A close callback may close another handle or request a flush. */
    for (int closing = 1; closing > 0 || !list_is_empty(&loop->flushes);) {
        uv_run(&loop->uv, UV_RUN_NOWAIT);
        closing = 0;
        uv_walk(&loop->uv, count_closing, &closing);
    }
    uv_close((uv_handle_t *)&loop->before_sleep, NULL);
    uv_run(&loop->uv, UV_RUN_NOWAIT);
    if (uv_loop_close(&loop->uv) != 0) log_warn("the event loop ended with a handle still open");
}

void flush_init(flush_t *flush, flush_fn *run) {
    list_init(&flush->link);
    flush->run = run;
}

void flush_request(loop_t *loop, flush_t *flush) {
    if (!list_is_empty(&flush->link)) return;
    list_append(&loop->flushes, &flush->link);
    uv_prepare_start(&loop->before_sleep, run_flushes);
}

void flush_cancel(flush_t *flush) {
    list_remove(&flush->link);
}

alarm_t *alarm_new(loop_t *loop, alarm_fn *ring, void *context) {
    alarm_t *alarm = memory_new(sizeof *alarm);
    uv_timer_init(&loop->uv, &alarm->timer);
    alarm->ring = ring;
    alarm->context = context;
    return alarm;
}

static void free_alarm(uv_handle_t *timer) {
    free(CONTAINER_OF(timer, alarm_t, timer));
}

void alarm_destroy(alarm_t **alarm) {
    if (*alarm) uv_close((uv_handle_t *)&(*alarm)->timer, free_alarm);
    *alarm = NULL;
}

static void on_timer(uv_timer_t *timer) {
    alarm_t *alarm = CONTAINER_OF(timer, alarm_t, timer);
    alarm->ring(alarm->context);
}

void alarm_set(alarm_t *alarm, int64_t delay_ms) {
    /* libuv 1.44 would run a timer of 0 that sets itself again without ever polling. */
    uv_timer_start(&alarm->timer, on_timer, delay_ms > 0 ? (uint64_t)delay_ms : 1, 0);
}

void alarm_set_within(alarm_t *alarm, int64_t delay_ms) {
    bool is_set = uv_is_active((uv_handle_t *)&alarm->timer);
    if (!is_set || (int64_t)uv_timer_get_due_in(&alarm->timer) > delay_ms) {
        alarm_set(alarm, delay_ms);
    }
}

void alarm_stop(alarm_t *alarm) {
    uv_timer_stop(&alarm->timer);
}
