/* The server's handlers, and the life of a call. */
#include <assert.h>
#include <stdio.h>

#include "common/base/memory.h"
#include "common/rpc/server_state.h"
#include "common/runtime/log.h"

enum {
    METHOD_NAME_SIZE = 160,
    /* A response up to this size is sent however much waits already. Every command's is smaller,
     * and a command that has been stored must not be answered with a refusal. */
    SMALL_RESPONSE_SIZE = 64 * 1024,
};

typedef struct {
    rpc_method_t method;
    rpc_handler_fn *handle;
    void *context;
    metric_t *latency;
    metric_t *counts[STATUS_COUNT];
} handler_t;

/* Lives in its own arena. */
typedef struct {
    rpc_call_t public;
    list_t in_server;
    rpc_peer_t *peer;
    handler_t *handler;
    rpc_stream_t *stream; /* If the client opened one. */
    uint64_t id;
    int64_t started_ms;
} call_t;

static const rpc_caller_t NO_CALLER = HAP__INTERNAL__V1__CALLER__INIT;

/* Empty if the names are too long to be a method's. */
static bytes_t handler_key(char key[METHOD_NAME_SIZE], const char *service, const char *method) {
    if (strlen(service) + strlen(method) + sizeof "/" > METHOD_NAME_SIZE) return text_bytes("");
    stpcpy(stpcpy(stpcpy(key, service), "/"), method);
    return text_bytes(key);
}

void rpc_server_handle(rpc_server_t *server, rpc_method_t method, rpc_handler_fn *handler,
                       void *context) {
    char text[METHOD_NAME_SIZE];
    bytes_t key = handler_key(text, method.service->name, method.descriptor->name);
    assert(key.size);
    handler_t *entry = hash_map_get(&server->handlers, key);
    if (!entry) {
        entry = memory_new(sizeof *entry);
        hash_map_put(&server->handlers, key, entry);
    }
    *entry = (handler_t){method, handler, context};
}

void rpc_server_handle_service(rpc_server_t *server, const ProtobufCServiceDescriptor *service,
                               rpc_handler_fn *handler, void *context) {
    for (unsigned i = 0; i < service->n_methods; i++) {
        rpc_server_handle(server, (rpc_method_t){service, &service->methods[i]}, handler, context);
    }
}

void rpc_server_on_success(rpc_server_t *server, rpc_success_fn *on_success) {
    server->on_success = on_success;
}

static void make_metrics(handler_t *handler, status_t status) {
    char labels[2 * METHOD_NAME_SIZE];
    size_t size =
        (size_t)snprintf(labels, METHOD_NAME_SIZE, "method=\"%.40s/%.40s\"",
                         handler->method.service->short_name, handler->method.descriptor->name);
    handler->latency = metric_histogram("hap_rpc_call_seconds",
                                        "Time from a call's arrival to its answer.", labels);
    snprintf(labels + size, METHOD_NAME_SIZE, ",code=\"%s\"", status_name(status));
    handler->counts[status] =
        metric_counter("hap_rpc_calls_total", "Calls that this copy answered.", labels);
}

static void record_call(const call_t *call, status_t status, const char *error) {
    handler_t *handler = call->handler;
    int64_t elapsed_ms = loop_now_ms(call->peer->server->loop) - call->started_ms;
    if (!handler->counts[status]) make_metrics(handler, status);
    metric_add(handler->counts[status], 1);
    metric_observe(handler->latency, (double)elapsed_ms / 1000);

    /* A refusal's message can quote a player's secret choice, so only a fault's is logged. */
    bool is_fault =
        status == STATUS_INTERNAL || status == STATUS_DATA_LOSS || status == STATUS_UNKNOWN;
    log_level_t level = is_fault ? LOG_LEVEL_ERROR : LOG_LEVEL_DEBUG;
    if (!log_is_on(level)) return;
    log_traced(level, call->public.match_id, call->public.request_id, call->public.traceparent,
               "%s/%s: %s in %d ms%s%s", handler->method.service->short_name,
               handler->method.descriptor->name, status_name(status), (int)elapsed_ms,
               is_fault ? ": " : "", is_fault && error ? error : "");
}

static void free_call(call_t *call) {
    list_remove(&call->public.link);
    list_remove(&call->in_server);
    call->peer->server->call_count--;
    call->peer->call_count--;
    rpc_peer_release(call->peer);
    arena_t arena = call->public.arena;
    arena_fini(&arena);
}

void rpc_refuse(rpc_call_t *call, status_t status, const problem_t *problem) {
    assert(status != STATUS_OK && status < STATUS_COUNT);
    call_t *whole = CONTAINER_OF(call, call_t, public);
    if (whole->stream) {
        rpc_stream_end(whole->stream, status, problem);
    } else {
        rpc_peer_send_end(whole->peer, whole->id, status, problem);
    }
    record_call(whole, status, problem->text);
    free_call(whole);
}

/* Sends `message`, or else `encoded`. */
static void reply(call_t *call, const ProtobufCMessage *message, bytes_t encoded) {
    size_t size = message ? protobuf_c_message_get_packed_size(message) : encoded.size;
    if (call->stream) {
        rpc_refuse(&call->public, STATUS_UNIMPLEMENTED, PROBLEM(KEY_SERVICE_NOT_A_STREAM));
        return;
    }
    if (size > RPC_BODY_SIZE_MAX || (size > SMALL_RESPONSE_SIZE && rpc_peer_is_full(call->peer))) {
        rpc_refuse(&call->public, STATUS_RESOURCE_EXHAUSTED,
                   PROBLEM(size > RPC_BODY_SIZE_MAX ? KEY_SERVICE_RESPONSE_TOO_LARGE
                                                    : KEY_SERVICE_RESPONSES_UNREAD));
        return;
    }
    if (!call->peer->is_gone) {
        envelope_t end = frame_envelope(ENVELOPE_KIND(END), call->id);
        uint8_t *body = frame_begin(rpc_peer_frame(call->peer), &end, (bytes_t){0}, size);
        if (message) protobuf_c_message_pack(message, body);
        if (encoded.size) memcpy(body, encoded.data, size);
        rpc_peer_count_output(call->peer, size);
    }
    if (call->peer->server->on_success) call->peer->server->on_success(&call->public, message);
    record_call(call, STATUS_OK, NULL);
    free_call(call);
}

void rpc_reply(rpc_call_t *call, const ProtobufCMessage *response) {
    assert(!response || response->descriptor == call->method.descriptor->output);
    reply(CONTAINER_OF(call, call_t, public), response, (bytes_t){0});
}

void rpc_reply_bytes(rpc_call_t *call, bytes_t response) {
    reply(CONTAINER_OF(call, call_t, public), NULL, response);
}

bool rpc_call_take_turn(rpc_call_t *call, rpc_turn_t *turn) {
    return rpc_peer_take_turn(CONTAINER_OF(call, call_t, public)->peer, turn);
}

rpc_stream_t *rpc_stream_accept(rpc_call_t *call, rpc_cancel_fn *on_cancel, void *context) {
    call_t *whole = CONTAINER_OF(call, call_t, public);
    rpc_stream_t *stream = whole->stream;
    if (!stream) {
        rpc_peer_send_end(whole->peer, whole->id, STATUS_UNIMPLEMENTED,
                          PROBLEM(KEY_SERVICE_IS_A_STREAM));
        stream = rpc_stream_new_cancelled(whole->peer->server);
    }
    rpc_stream_adopt(stream, on_cancel, context);
    record_call(whole, STATUS_OK, NULL);
    free_call(whole);
    return stream;
}

static status_t check_room(const rpc_peer_t *peer, const envelope_t *envelope, problem_t *problem) {
    bool is_stream = envelope->kind == ENVELOPE_KIND(OPEN);
    if (peer->server->call_count >= RPC_CALLS_MAX || rpc_peer_is_full(peer) ||
        (is_stream && peer->server->stream_count >= RPC_STREAMS_MAX)) {
        return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_SERVICE_FULL);
    }
    bytes_t id = {(const uint8_t *)&envelope->id, sizeof envelope->id};
    if (!is_stream || !hash_map_get(&peer->streams, id)) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SERVICE_STREAM_OPEN_ALREADY);
}

/* The call's handler, or NULL once the call has been refused. */
static handler_t *admit(rpc_peer_t *peer, arena_t *arena, const envelope_t *envelope) {
    /* Only a client that never reads and ignores its own limits gets this far. */
    if (peer->frame.size > 4 * (size_t)RPC_QUEUE_SIZE_MAX) return NULL;
    if (peer->server->is_draining) {
        envelope_t end = frame_envelope(ENVELOPE_KIND(END), envelope->id);
        end.draining = true;
        frame_append_end(rpc_peer_frame(peer), end, STATUS_UNAVAILABLE,
                         PROBLEM(KEY_SERVICE_STOPPING));
        return NULL;
    }
    problem_t problem;
    status_t status = check_room(peer, envelope, &problem);
    if (status == STATUS_OK) {
        char key[METHOD_NAME_SIZE];
        handler_t *handler = hash_map_get(&peer->server->handlers,
                                          handler_key(key, envelope->service, envelope->method));
        if (handler) return handler;
        const char *name = arena_printf(arena, "%s/%s", excerpt(envelope->service, 80).text,
                                        excerpt(envelope->method, 80).text);
        status = REFUSE(&problem, STATUS_UNIMPLEMENTED, KEY_SERVICE_UNKNOWN_METHOD, .value = name);
    }
    rpc_peer_send_end(peer, envelope->id, status, &problem);
    return NULL;
}

void rpc_call_start(rpc_peer_t *peer, arena_t *arena, const envelope_t *envelope, bytes_t body) {
    handler_t *handler = admit(peer, arena, envelope);
    if (!handler) return;
    rpc_server_t *server = peer->server;
    call_t *call = arena_alloc(arena, sizeof *call);
    call->peer = peer;
    call->handler = handler;
    call->id = envelope->id;
    call->started_ms = loop_now_ms(server->loop);
    if (envelope->kind == ENVELOPE_KIND(OPEN)) call->stream = rpc_stream_new(peer, envelope->id);
    call->public = (rpc_call_t){
        .method = handler->method,
        .caller = envelope->caller ? envelope->caller : &NO_CALLER,
        .request = message_unpack(arena, handler->method.descriptor->input, body),
        .body = {arena_copy(arena, body.data, body.size), body.size},
        .match_id = envelope->match_id,
        .request_id = envelope->request_id,
        .traceparent = envelope->traceparent,
        .made_ms = rpc_peer_made_ms(peer, envelope),
        .deadline_ms = call->started_ms + envelope->timeout_ms,
    };
    call->public.arena = *arena;
    *arena = (arena_t){0};
    list_init(&call->public.link);
    list_init(&call->in_server);
    list_append(&server->calls, &call->in_server);
    server->call_count++;
    peer->call_count++;

    if (call->public.request) {
        handler->handle(&call->public, handler->context);
    } else {
        rpc_refuse(&call->public, STATUS_INVALID_ARGUMENT,
                   PROBLEM(KEY_SERVICE_UNREADABLE_REQUEST,
                           .value = handler->method.descriptor->input->name));
    }
}

void rpc_calls_abandon(rpc_server_t *server) {
    LIST_EACH(link, &server->calls) {
        call_t *call = CONTAINER_OF(link, call_t, in_server);
        list_init(&call->public.link); /* The handler's queue may have been freed. */
        if (call->stream) rpc_stream_end(call->stream, STATUS_UNAVAILABLE, NULL);
        free_call(call);
    }
}
