#include "services/gateway/watch.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/wire.h"

enum {
    REOPEN_EVERY_MS = 250,
    FIRST_PATIENCE_MS = 500, /* A stream that has had no message yet fails quickly. */
    PATIENCE_MS = 15 * 1000, /* After this, a client is better told that it may be missing news. */
};

/* Field numbers in match.proto and view.proto. */
enum {
    REQUEST_MATCH_ID = 1,
    REQUEST_AFTER = 2,
    REQUEST_STAY_OPEN = 3,
    REQUEST_SETTINGS_ONCE = 4,
    REQUEST_CURSOR = 5,
    REQUEST_PATCHES = 6,
};
enum { RESPONSE_EVENTS = 1, RESPONSE_CURSOR = 4, RESPONSE_START_OVER = 5, EVENT_SEQ = 1 };

enum { CURSOR_SIZE_MAX = 24 };

typedef struct watch {
    list_t link;
    call_t *call;
    alarm_t *deadline;   /* Only if the client gave a timeout. */
    int64_t give_up_ms;  /* It is 0 while the stream is open at a worker. */
    identity_t identity; /* With the match that is watched, for an API key too. */
    uint32_t after;
    bool stays_open;
    bool gets_settings_once;
    bool gets_patches;
    bool is_paused;
    uint8_t cursor_size;
    uint8_t cursor[CURSOR_SIZE_MAX];
} watch_t;

static void on_result(const rpc_result_t *result, void *context);

/* Only a stream's first opening is traced, so that an idle one need not keep its traceparent. */
static void open_stream(watch_t *watch, const char *traceparent) {
    call_t *call = watch->call;
    gateway_t *gateway = call->gateway;
    const char *match_id = watch->identity.match_id;
    buffer_t *body = &gateway->request;
    body->size = 0;
    wire_append_bytes(body, REQUEST_MATCH_ID, text_bytes(match_id));
    wire_append_number(body, REQUEST_AFTER, watch->after);
    wire_append_number(body, REQUEST_STAY_OPEN, watch->stays_open);
    wire_append_number(body, REQUEST_SETTINGS_ONCE, watch->gets_settings_once);
    wire_append_bytes(body, REQUEST_CURSOR, (bytes_t){watch->cursor, watch->cursor_size});
    wire_append_number(body, REQUEST_PATCHES, watch->gets_patches);
    rpc_caller_t caller = call_caller(&watch->identity);
    rpc_request_t request = {.to = method_route(call->method, match_id, buffer_bytes(body)),
                             .method = call->method->rpc,
                             .body = buffer_bytes(body),
                             .caller = &caller,
                             .match_id = match_id,
                             .traceparent = traceparent};
    list_append(&gateway->watches, &watch->link);
    call->rpc = rpc_open(gateway->service->client, &request, on_result, watch);
}

void watches_reopen(void *gateway) {
    LIST_EACH(link, &((gateway_t *)gateway)->reopening)
    open_stream(CONTAINER_OF(link, watch_t, link), NULL);
}

/* Returns false if the stream should end instead. */
static bool reopen(watch_t *watch, status_t status) {
    gateway_t *gateway = watch->call->gateway;
    bool was_sound = watch->give_up_ms == 0;
    int64_t now_ms = loop_now_ms(gateway->service->loop);
    bool may_pass = status == STATUS_UNAVAILABLE || status == STATUS_DEADLINE_EXCEEDED;
    if (!may_pass || gateway->service->is_draining || (!was_sound && now_ms >= watch->give_up_ms)) {
        return false;
    }
    metric_add(gateway->metrics.reopened, 1);
    if (was_sound) {
        watch->give_up_ms = now_ms + PATIENCE_MS;
        open_stream(watch, NULL);
    } else {
        list_append(&gateway->reopening, &watch->link);
        alarm_set_within(gateway->reopen_alarm, REOPEN_EVERY_MS);
    }
    return true;
}

static void keep_cursor(watch_t *watch, bytes_t cursor) {
    if (cursor.size > CURSOR_SIZE_MAX) return;
    watch->cursor_size = (uint8_t)cursor.size;
    if (cursor.size) memcpy(watch->cursor, cursor.data, cursor.size);
}

/* Notes how far the client has got with this message. */
static void note_place(watch_t *watch, bytes_t message) {
    bytes_t last_event = {0};
    for (wire_field_t field; wire_next(&message, &field);) {
        if (field.number == RESPONSE_EVENTS) last_event = field.bytes;
        if (field.number == RESPONSE_CURSOR) keep_cursor(watch, field.bytes);
        if (field.number == RESPONSE_START_OVER) watch->after = 0;
    }
    if (last_event.size) watch->after = (uint32_t)wire_find(last_event, EVENT_SEQ).value;
}

void watch_set_paused(watch_t *watch, bool is_paused) {
    if (!watch || watch->is_paused == is_paused) return;
    watch->is_paused = is_paused;
    rpc_pause(watch->call->gateway->service->client, watch->call->rpc, is_paused);
}

bool watch_is_shared(const watch_t *watch) {
    return watch && watch->identity.role == HAP__V1__ROLE__ROLE_SPECTATOR;
}

static void on_result(const rpc_result_t *result, void *context) {
    watch_t *watch = context;
    call_t *call = watch->call;
    if (result->is_end) {
        call->rpc = 0;
        if (!reopen(watch, result->status)) call_end(call, result);
        return;
    }
    note_place(watch, result->body);
    /* A stream that has just been opened does not know yet that its client is behind. */
    if (watch->give_up_ms && watch->is_paused)
        rpc_pause(call->gateway->service->client, call->rpc, true);
    watch->give_up_ms = 0;
    call->deliver(call, result);
}

static void end(watch_t *watch, status_t status, phrase_key_t key) {
    rpc_result_t failure = rpc_failure(status, PROBLEM(key));
    call_end(watch->call, &failure);
}

static void on_deadline(void *watch) {
    end(watch, STATUS_DEADLINE_EXCEEDED, KEY_CALL_TIMED_OUT);
}

status_t watch_new(call_t *call, const call_input_t *input, const char *match_id, bytes_t request,
                   problem_t *problem) {
    gateway_t *gateway = call->gateway;
    loop_t *loop = gateway->service->loop;
    bytes_t cursor = wire_find(request, REQUEST_CURSOR).bytes;
    if (cursor.size > CURSOR_SIZE_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_WATCH_BAD_CURSOR, .field = "cursor");
    TRY(access_open_stream(&gateway->access, input->identity, problem));
    watch_t *watch = call->watch = memory_new(sizeof *watch);
    *watch = (watch_t){.call = call,
                       .give_up_ms = loop_now_ms(loop) + FIRST_PATIENCE_MS,
                       .identity = *input->identity,
                       .after = (uint32_t)wire_find(request, REQUEST_AFTER).value,
                       .stays_open = wire_find(request, REQUEST_STAY_OPEN).value,
                       .gets_settings_once = wire_find(request, REQUEST_SETTINGS_ONCE).value,
                       .gets_patches = wire_find(request, REQUEST_PATCHES).value};
    keep_cursor(watch, cursor);
    watch->identity.user = NULL;
    memcpy(watch->identity.match_id, match_id, MATCH_ID_SIZE);
    list_init(&watch->link);
    if (input->timeout_ms) {
        watch->deadline = alarm_new(loop, on_deadline, watch);
        alarm_set(watch->deadline, input->timeout_ms);
    }
    metric_add(gateway->metrics.watches, 1);
    open_stream(watch, input->traceparent);
    return STATUS_OK;
}

void watch_destroy(watch_t **watch) {
    if (!*watch) return;
    gateway_t *gateway = (*watch)->call->gateway;
    access_close_stream(&gateway->access, &(*watch)->identity);
    metric_add(gateway->metrics.watches, -1);
    alarm_destroy(&(*watch)->deadline);
    list_remove(&(*watch)->link);
    free(*watch);
    *watch = NULL;
}

void watches_drain(gateway_t *gateway) {
    list_splice(&gateway->watches, &gateway->reopening);
    while (!list_is_empty(&gateway->watches)) {
        end(CONTAINER_OF(gateway->watches.next, watch_t, link), STATUS_UNAVAILABLE,
            KEY_GATEWAY_STOPPING_WATCH);
    }
}
