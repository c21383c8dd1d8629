#include "services/gateway/grpc/standard.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/refusal.h"
#include "common/http/gzip.h"
#include "services/gateway/grpc/codec.h"
#include "services/gateway/grpc/health.h"
#include "services/gateway/grpc/reflection.h"
#include "services/gateway/grpc/response.h"
#include "services/gateway/origin.h"

/* A request is only a name, so it can be small. */
enum { CALLS_PER_SECOND = 1000, ADDRESS_STREAMS_MAX = 256, REQUEST_SIZE_MAX = 1024 };

static status_t reflect(standard_call_t *call, bytes_t request, problem_t *problem);

static const standard_method_t methods[] = {
    {"/grpc.health.v1.Health/Check", .answer = health_check},
    {"/grpc.health.v1.Health/Watch", .is_stream = true, .answer = health_watch},
    {"/grpc.reflection.v1.ServerReflection/ServerReflectionInfo", true, .answer = reflect},
    {"/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", true, .answer = reflect},
};

const standard_method_t *standard_find(const char *path) {
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        if (strcmp(path, methods[i].path) == 0) return &methods[i];
    }
    return NULL;
}

static bool is_lasting(const standard_method_t *method) {
    return method->is_duplex || method->is_stream;
}

/* Health has a rate apart from reflection's, so that a busy tool cannot fail a probe. */
static status_t charge(const standard_call_t *call, size_t weight, problem_t *problem) {
    gateway_t *gateway = call->gateway;
    uint64_t key = call->method->is_duplex ? ~call->address : call->address;
    if (access_allows(&gateway->access, key, CALLS_PER_SECOND, (int64_t)weight,
                      loop_now_ms(gateway->service->loop))) {
        return STATUS_OK;
    }
    return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_GRPC_TOO_MANY_CALLS,
                  .max = CALLS_PER_SECOND);
}

static status_t reflect(standard_call_t *call, bytes_t request, problem_t *problem) {
    buffer_t *reply = gateway_empty_reply(call->gateway);
    envelope_begin(reply, 0);
    TRY(reflection_answer(request, &call->files_sent, reply, problem));
    TRY(charge(call, reply->size / WEIGHT_BYTES, problem));
    grpc_send(call->exchange, false, envelope_end(reply));
    return STATUS_OK;
}

static void on_closed(void *owner) {
    standard_call_t *call = owner;
    if (is_lasting(call->method)) access_uncount_stream(&call->gateway->access, call->address);
    list_remove(&call->link);
    alarm_destroy(&call->deadline);
    buffer_fini(&call->input);
    free(call);
}

static void end(standard_call_t *call, status_t status, const problem_t *problem) {
    grpc_end(call->exchange, false, status, problem);
    on_closed(call);
}

static void on_deadline(void *call) {
    end(call, STATUS_DEADLINE_EXCEEDED, PROBLEM(KEY_CALL_TIMED_OUT));
}

/* A health watch is told the same again, which keeps proxies from closing it. */
static void on_idle(void *owner) {
    standard_call_t *call = owner;
    if (call->method->is_duplex) {
        end(call, STATUS_UNAVAILABLE, PROBLEM(KEY_GRPC_REFLECTION_IDLE));
    } else {
        health_repeat(call);
    }
}

static status_t refuse_size(problem_t *problem) {
    return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_HTTP_BODY_TOO_BIG,
                  .max = REQUEST_SIZE_MAX);
}

static status_t answer(standard_call_t *call, bytes_t request, bool is_gzip, problem_t *problem) {
    arena_t *arena = &call->gateway->arena;
    arena_reset(arena);
    TRY(charge(call, 1, problem));
    if (request.size > REQUEST_SIZE_MAX) return refuse_size(problem);
    if (is_gzip) TRY(gzip_inflate(arena, &request, REQUEST_SIZE_MAX, problem));
    return call->method->answer(call, request, problem);
}

static status_t answer_each(standard_call_t *call, bool is_last, problem_t *problem) {
    bytes_t rest = buffer_bytes(&call->input);
    bytes_t request;
    for (uint8_t flags; envelope_take(&rest, &flags, &request);) {
        TRY(grpc_check_flags(flags, call->may_be_gzip, problem));
        TRY(answer(call, request, flags, problem));
    }
    if (rest.size > ENVELOPE_HEAD_SIZE + REQUEST_SIZE_MAX) return refuse_size(problem);
    if (rest.size && is_last) return REFUSE(problem, STATUS_INTERNAL, KEY_HTTP_BAD_ENVELOPE);
    /* Only what is left is kept, and not the room that a large piece took. */
    buffer_t left = {0};
    buffer_append(&left, rest.data, rest.size);
    buffer_fini(&call->input);
    call->input = left;
    return STATUS_OK;
}

static void on_body(void *owner, bytes_t piece, bool is_last) {
    standard_call_t *call = owner;
    buffer_append(&call->input, piece.data, piece.size);
    problem_t problem;
    status_t status = answer_each(call, is_last, &problem);
    if (status != STATUS_OK || is_last) end(call, status, &problem);
}

static status_t admit_lasting(const standard_call_t *call, problem_t *problem) {
    if (call->gateway->service->is_draining) {
        return REFUSE(problem, STATUS_UNAVAILABLE, KEY_GATEWAY_STOPPING_SOCKET);
    }
    TRY(http_check_room_for_stream(call->exchange, problem));
    TRY(charge(call, 1, problem));
    if (access_count_stream(&call->gateway->access, call->address, ADDRESS_STREAMS_MAX)) {
        return STATUS_OK;
    }
    return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_GRPC_TOO_MANY_STREAMS,
                  .max = ADDRESS_STREAMS_MAX);
}

status_t standard_start(gateway_t *gateway, const standard_method_t *method,
                        http_exchange_t *exchange, const http_request_t *request,
                        problem_t *problem) {
    static const http_events_t events = {.closed = on_closed, .idle = on_idle, .body = on_body};
    if (request->body_too_big) return refuse_size(problem);
    call_request_t asked;
    TRY(method->is_duplex ? grpc_read_head(request, &asked, problem)
                          : grpc_read_request(request, false, &asked, problem));
    standard_call_t prepared = {.gateway = gateway,
                                .method = method,
                                .exchange = exchange,
                                .address = origin_address(&gateway->access, exchange, request),
                                .may_be_gzip = asked.is_gzip};
    if (is_lasting(method)) TRY(admit_lasting(&prepared, problem));
    standard_call_t *call = memory_dup(&prepared, sizeof *call);
    list_init(&call->link);
    list_append(&gateway->standard_calls, &call->link);
    http_hold(exchange, &events, call);
    if (is_lasting(method) && asked.timeout_ms) {
        call->deadline = alarm_new(gateway->service->loop, on_deadline, call);
        alarm_set(call->deadline, asked.timeout_ms);
    }
    if (method->is_duplex) return STATUS_OK;
    status_t status = answer(call, asked.message, asked.is_gzip, problem);
    if (status != STATUS_OK || !method->is_stream) end(call, status, problem);
    return STATUS_OK;
}

void standard_drain(gateway_t *gateway) {
    health_poll(gateway);
    list_splice(&gateway->standard_calls, &gateway->health_watches);
    LIST_EACH(link, &gateway->standard_calls) {
        end(CONTAINER_OF(link, standard_call_t, link), STATUS_UNAVAILABLE,
            PROBLEM(KEY_GATEWAY_STOPPING_SOCKET));
    }
}
