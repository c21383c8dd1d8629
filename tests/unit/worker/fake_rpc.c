#include "tests/unit/worker/fake_rpc.h"

#include <assert.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "tests/support/patches.h"
#include "tests/unit/worker/fake_runtime.h"

typedef struct {
    const ProtobufCMethodDescriptor *method;
    rpc_handler_fn *handle;
    void *context;
} route_t;

struct rpc_server {
    route_t *routes;
    size_t n_routes;
};

struct rpc_stream {
    call_t *call;
    rpc_cancel_fn *on_cancel;
    void *context;
};

/* A call as its handler has it. Answering frees it, so that the sanitizer sees any later use. */
typedef struct {
    rpc_call_t public;
    call_t *call;
} served_t;

fake_rpc_t fake_rpc;
static rpc_server_t servers[SERVICE_COUNT];

void fake_rpc_init(void) {
    fake_rpc = (fake_rpc_t){0};
    memset(servers, 0, sizeof servers);
    list_init(&fake_rpc.queue);
    list_init(&fake_rpc.turns);
}

void fake_rpc_fini(void) {
    for (size_t i = 0; i < fake_rpc.n_calls; i++) buffer_fini(&fake_rpc.calls[i]->events);
    buffer_fini(&fake_rpc.trace);
    arena_fini(&fake_rpc.arena);
}

rpc_server_t *fake_rpc_server(service_kind_t kind) {
    return &servers[kind];
}

static bytes_t bytes_copy(arena_t *arena, bytes_t bytes) {
    return (bytes_t){arena_copy(arena, bytes.data, bytes.size), bytes.size};
}

static call_t *call_new(const rpc_request_t *request) {
    static const rpc_caller_t NO_CALLER = HAP__INTERNAL__V1__CALLER__INIT;
    arena_t *arena = &fake_rpc.arena;
    call_t *call = ARENA_ARRAY(arena, call_t, 1);
    call->request = (rpc_request_t){
        .to = request->to,
        .method = request->method,
        .body = request->message ? message_encode(arena, request->message)
                                 : bytes_copy(arena, request->body),
        .caller = message_copy(arena, request->caller ? &request->caller->base : &NO_CALLER.base),
        .match_id = arena_string(arena, request->match_id ? request->match_id : ""),
        .timeout_ms = request->timeout_ms ? request->timeout_ms : RPC_TIMEOUT_MS,
    };
    call->wants_message = request->message != NULL;
    list_init(&call->link);
    ARENA_PUSH(arena, &fake_rpc, calls, call);
    return call;
}

call_t *fake_rpc_send(const rpc_request_t *request) {
    call_t *call = call_new(request);
    fake_rpc_deliver(call);
    return call;
}

call_t *fake_rpc_oldest(void) {
    assert(!list_is_empty(&fake_rpc.queue));
    return CONTAINER_OF(fake_rpc.queue.next, call_t, link);
}

static const route_t *find_route(const rpc_request_t *request) {
    const rpc_server_t *server = &servers[request->to];
    for (size_t i = 0; i < server->n_routes; i++)
        if (server->routes[i].method == request->method.descriptor) return &server->routes[i];
    return NULL;
}

void fake_rpc_deliver(call_t *call) {
    const rpc_request_t *request = &call->request;
    const route_t *route = find_route(request);
    assert(route && !call->is_delivered);
    call->is_delivered = true;
    served_t *served = memory_new(sizeof *served);
    served->call = call;
    rpc_call_t *public = &served->public;
    public->method = request->method;
    public->caller = message_copy(&public->arena, &request->caller->base);
    public->body = bytes_copy(&public->arena, request->body);
    public->request = message_unpack(&public->arena, route->method->input, request->body);
    public->made_ms = fake_runtime.now_ms;
    public->deadline_ms = fake_runtime.now_ms + request->timeout_ms;
    route->handle(public, route->context);
}

static void end(call_t *call, status_t status, const problem_t *problem, bytes_t reply) {
    assert(!call->has_ended);
    call->has_ended = true;
    call->status = status;
    if (problem) call->problem = *problem;
    call->reply = bytes_copy(&fake_rpc.arena, reply);
}

void fake_rpc_return(call_t *call) {
    assert(call->has_ended && !list_is_empty(&call->link));
    list_remove(&call->link);
    arena_t lent = {0};
    rpc_result_t result = {.status = call->status,
                           .problem = call->status == STATUS_OK ? NULL : &call->problem,
                           .body = bytes_copy(&lent, call->reply),
                           .is_end = true};
    if (call->status == STATUS_OK && call->wants_message)
        result.message =
            message_unpack(&lent, call->request.method.descriptor->output, call->reply);
    if (call->done) call->done(&result, call->context);
    arena_fini(&lent);
}

void fake_rpc_answer(call_t *call, const ProtobufCMessage *response) {
    end(call, STATUS_OK, NULL, message_encode(&fake_rpc.arena, response));
    fake_rpc_return(call);
}

void fake_rpc_fail(call_t *call, status_t status) {
    end(call, status, &(problem_t){.text = "the call did not get through"}, (bytes_t){0});
    fake_rpc_return(call);
}

void fake_rpc_cancel(call_t *call) {
    rpc_stream_t stream = *call->stream;
    rpc_stream_end(call->stream, STATUS_CANCELED, NULL);
    stream.on_cancel(stream.context);
}

void fake_rpc_run_turns(void) {
    list_t turns;
    list_init(&turns);
    list_splice(&turns, &fake_rpc.turns);
    while (!list_is_empty(&turns)) {
        rpc_turn_t *turn = CONTAINER_OF(turns.next, rpc_turn_t, link);
        list_remove(&turn->link);
        turn->run(turn);
    }
}

/* --- The functions that the worker calls ---------------------------------------------------- */

rpc_id_t rpc_call(rpc_client_t *client, const rpc_request_t *request, rpc_result_fn *done,
                  void *context) {
    (void)client;
    call_t *call = call_new(request);
    call->done = done;
    call->context = context;
    list_append(&fake_rpc.queue, &call->link);
    trace_add(&fake_rpc.trace,
              arena_printf(&fake_rpc.arena, "%s.%s", service_kind_name(request->to),
                           request->method.descriptor->name));
    return fake_rpc.n_calls;
}

size_t rpc_client_live_count(const rpc_client_t *client, service_kind_t kind) {
    (void)client;
    return !fake_rpc.is_down[kind];
}

void rpc_server_handle(rpc_server_t *server, rpc_method_t method, rpc_handler_fn *handler,
                       void *context) {
    ARENA_PUSH(&fake_rpc.arena, server, routes, ((route_t){method.descriptor, handler, context}));
}

static call_t *call_of(rpc_call_t *call) {
    return CONTAINER_OF(call, served_t, public)->call;
}

static void free_served(rpc_call_t *call) {
    arena_fini(&call->arena);
    free(CONTAINER_OF(call, served_t, public));
}

void rpc_reply_bytes(rpc_call_t *call, bytes_t response) {
    end(call_of(call), STATUS_OK, NULL, response);
    free_served(call);
}

void rpc_reply(rpc_call_t *call, const ProtobufCMessage *response) {
    rpc_reply_bytes(call, message_encode(&call->arena, response));
}

void rpc_refuse(rpc_call_t *call, status_t status, const problem_t *problem) {
    assert(status != STATUS_OK && problem);
    end(call_of(call), status, problem, (bytes_t){0});
    free_served(call);
}

rpc_stream_t *rpc_stream_accept(rpc_call_t *call, rpc_cancel_fn *on_cancel, void *context) {
    rpc_stream_t stream = {call_of(call), on_cancel, context};
    free_served(call);
    stream.call->stream = memory_dup(&stream, sizeof stream);
    return stream.call->stream;
}

void rpc_stream_send(rpc_stream_t *stream, bytes_t message) {
    call_t *call = stream->call;
    const Hap__V1__WatchResponse *response =
        MESSAGE_UNPACK(&fake_rpc.arena, hap__v1__watch_response, message);
    call->message_count++;
    call->cursor = response->cursor;
    if (call->message_count == call->pauses_after) call->is_paused = true;
    if (response->start_over) {
        trace_add(&call->events, "START-OVER");
        assert(response->n_events == 0 || response->events[0]->seq == 1);
        call->seq = 0;
    }
    for (size_t i = 0; i < response->n_events; i++) {
        const Hap__V1__Event *event = response->events[i];
        assert(call->seq == 0 || event->seq == call->seq + 1);
        call->seq = event->seq;
        trace_add(&call->events, strcmp(event->kind, "chat") == 0 ? event->text : event->kind);
    }
    assert(!response->view || !response->patch);
    if (response->view) call->view = response->view;
    if (response->patch) call->view = patch_apply(call->view, response->patch, &fake_rpc.arena);
    call->patch = response->patch;
}

static bool take_turn(const call_t *call, rpc_turn_t *turn) {
    bool has_room =
        !call->is_paused && (turn->priority == RPC_PRIORITY_FIRST || !fake_rpc.is_crowded);
    if (!has_room) list_append(&fake_rpc.turns, &turn->link);
    return has_room;
}

bool rpc_call_take_turn(rpc_call_t *call, rpc_turn_t *turn) {
    return take_turn(call_of(call), turn);
}

bool rpc_stream_take_turn(rpc_stream_t *stream, rpc_turn_t *turn) {
    return take_turn(stream->call, turn);
}

bool rpc_stream_is_paused(const rpc_stream_t *stream) {
    return stream->call->is_paused;
}

void rpc_stream_end(rpc_stream_t *stream, status_t status, const problem_t *problem) {
    end(stream->call, status, problem, (bytes_t){0});
    stream->call->stream = NULL;
    free(stream);
}
