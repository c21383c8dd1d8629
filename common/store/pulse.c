#include "common/store/pulse.h"

#include <stdlib.h>

#include "common/base/hash_map.h"
#include "common/base/memory.h"
#include "common/store/schema.h"

/* What store.lua does where it finds no step. MODE_TRY_REPLICAS does nothing either, but waits for
 * the replicas to confirm that, and is followed by a beat. */
typedef enum { MODE_NOTHING, MODE_TRY_REPLICAS, MODE_BEAT, MODE_RECORD } pulse_mode_t;

typedef struct {
    store_t *store;
    unsigned shard;
    pulse_mode_t mode;
    pulse_done_fn *done;
    void *context;
    int64_t asked_ms;
} request_t;

static void on_answer(void *context, const redis_result_t *result);

static void ask(request_t *request) {
    static const char *const keys[] = {"pulse", "shifts", "due", "outbox", "over"};
    static const char *const modes[] = {"nothing", "nothing", "beat", "record"};
    schema_call_t call;
    bool beats = request->mode == MODE_BEAT || request->mode == MODE_RECORD;
    schema_call_init(&call, beats ? "pulse" : "follow_step", request->shard);
    for (size_t i = 0; i < COUNT_OF(keys); i++) schema_add_key(&call, keys[i]);
    schema_add_number(&call, store_clock_recent_leap_ms(store_clock(request->store)));
    schema_add(&call, text_bytes(modes[request->mode]));
    call.call.is_durable = request->mode == MODE_TRY_REPLICAS;
    request->asked_ms = store_monotonic_ms();
    redis_call(store_redis(request->store), &call.call, on_answer, request);
}

static void on_answer(void *context, const redis_result_t *result) {
    request_t *request = context;
    const redisReply *reply = result->reply;
    pulse_result_t pulsed = {result->status, result->problem};
    if (reply && reply->elements == 3) {
        store_observe_clock(request->store, request->shard, request->asked_ms,
                            reply->element[0]->integer);
        /* The clock may have been set back while this copy was not there to see it. */
        int64_t step_ms = reply->element[1]->integer, gap_ms = reply->element[2]->integer;
        if (step_ms < 0)
            store_clock_note_step(store_clock(request->store), request->shard, step_ms);
        if (request->mode == MODE_TRY_REPLICAS) {
            request->mode = MODE_BEAT;
            ask(request);
            return;
        }
        /* Only now, with the time in this answer, can it tell whether the gap is a leap. */
        if (gap_ms > 0 && request->mode == MODE_BEAT) {
            request->mode = MODE_RECORD;
            ask(request);
            return;
        }
        if (request->mode == MODE_RECORD) pulsed.outage_ms = gap_ms;
    }
    request->done(request->context, &pulsed);
    free(request);
}

void pulse_send(store_t *store, unsigned shard, pulse_done_fn *done, void *context) {
    bool waits = redis_waits_for_replicas(store_redis(store));
    request_t request = {store, shard, waits ? MODE_TRY_REPLICAS : MODE_BEAT, done, context};
    ask(memory_dup(&request, sizeof request));
}

static void send_each(store_t *store, pulse_done_fn *done, void *context) {
    for (unsigned shard = 0; shard < STORE_SHARDS; shard++) pulse_send(store, shard, done, context);
}

/* Gaps, steps and failures are all left to the shards' own pulses. */
static void on_all_answered(void *context, const redis_result_t *result) {
    request_t *request = context;
    if (result->reply && result->reply->integer > 0) {
        store_observe_clock(request->store, 0, request->asked_ms, result->reply->integer);
        for (unsigned shard = 0; shard < STORE_SHARDS; shard++)
            request->done(request->context, &(pulse_result_t){STATUS_OK});
    } else {
        send_each(request->store, request->done, request->context);
    }
    free(request);
}

void pulse_send_all(store_t *store, pulse_done_fn *done, void *context) {
    redis_t *redis = store_redis(store);
    if (!redis_spans_slots(redis) || redis_waits_for_replicas(redis)) {
        send_each(store, done, context);
        return;
    }
    arena_t arena = {0};
    script_t script = {.arena = &arena};
    schema_add_shard_keys(&script, ALL_SHARDS, "pulse");
    request_t request = {store, 0, MODE_BEAT, done, context, store_monotonic_ms()};
    script_run(&script, redis, &schema_library, "pulse_all", on_all_answered,
               memory_dup(&request, sizeof request));
    arena_fini(&arena);
}

void pulse_follow_step(store_t *store, unsigned shard, pulse_done_fn *done, void *context) {
    request_t request = {store, shard, MODE_NOTHING, done, context};
    ask(memory_dup(&request, sizeof request));
}
