/* A libuv loop, and the work that it does just before it sleeps. A module that writes buffers its
 * bytes and calls flush_request(). Its flush then runs once, after all the I/O of this iteration,
 * so batches grow with load while a lone write never waits. */
#pragma once

#include <stdint.h>
#include <uv.h>

#include "common/base/list.h"

typedef struct {
    uv_loop_t uv;
    uv_prepare_t before_sleep;
    list_t flushes;
    int64_t tick_offset_ms; /* See loop_tick_clock_ms(). */
} loop_t;

typedef struct flush flush_t;
typedef void flush_fn(flush_t *flush);

/* Lives inside its owner, which the callback finds with CONTAINER_OF. */
struct flush {
    list_t link;
    flush_fn *run;
};

/* Also readies libsodium. */
void loop_init(loop_t *loop);

/* Runs until the handles that are closing have closed, then releases the loop. */
void loop_fini(loop_t *loop);

/* Runs the requested flushes now. For a shutdown, after the loop has stopped. */
void loop_flush(loop_t *loop);

/* A monotonic clock, read once in each iteration. */
static inline int64_t loop_now_ms(const loop_t *loop) {
    return (int64_t)uv_now(&loop->uv);
}

/* Periodic work falls on ticks, which are the round times of this clock, so that it shares one
 * wake-up. It starts as this host's clock. The registry then keeps it near Redis's, so that all
 * copies wake Redis together. */
static inline int64_t loop_tick_clock_ms(const loop_t *loop) {
    return loop_now_ms(loop) + loop->tick_offset_ms;
}

/* The time until that clock is next a multiple of the period: more than 0, and at most a period. */
static inline int64_t loop_until_tick_ms(const loop_t *loop, int64_t period_ms) {
    return period_ms - loop_tick_clock_ms(loop) % period_ms;
}

void flush_init(flush_t *flush, flush_fn *run);

/* Has the flush run once before the loop sleeps, however often this is called. Flushes run in the
 * order of request, and may request any flush, themselves included, or free their owner. */
void flush_request(loop_t *loop, flush_t *flush);

/* Call before freeing a flush that may have been requested. */
void flush_cancel(flush_t *flush);

/* A timer that can be destroyed at any moment, even from its own callback. */
typedef struct alarm alarm_t;
typedef void alarm_fn(void *context);

alarm_t *alarm_new(loop_t *loop, alarm_fn *ring, void *context);
void alarm_destroy(alarm_t **alarm);

/* Rings once, `delay_ms` from now, replacing any earlier setting. */
void alarm_set(alarm_t *alarm, int64_t delay_ms);

/* The same, but keeps a setting that rings sooner. */
void alarm_set_within(alarm_t *alarm, int64_t delay_ms);

void alarm_stop(alarm_t *alarm);
