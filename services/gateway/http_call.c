#include "services/gateway/http_call.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/refusal.h"
#include "common/base/traceparent.h"
#include "services/gateway/origin.h"
#include "services/gateway/watch.h"

static void on_closed(void *owner) {
    http_call_t *open = owner;
    call_cancel(&open->call);
    free(open);
}

/* An empty message keeps proxies from closing a silent stream. Connect has no ping, and one of
 * HTTP/2 would go no further than the first proxy. */
static void on_idle(void *owner) {
    call_t *call = &((http_call_t *)owner)->call;
    if (call->method->spec->is_stream) call->deliver(call, &(rpc_result_t){0});
}

static void on_backed_up(void *owner, bool is_backed_up) {
    watch_set_paused(((http_call_t *)owner)->call.watch, is_backed_up);
}

static status_t check_limits(const http_call_t *open, const http_request_t *request,
                             problem_t *problem) {
    if (request->body_too_big) {
        return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_HTTP_BODY_TOO_BIG,
                      .max = BODY_SIZE_MAX);
    }
    bool is_stream = open->call.method->spec->is_stream;
    return is_stream ? http_check_room_for_stream(open->exchange, problem) : STATUS_OK;
}

static status_t begin(http_call_t *open, const http_request_t *request, call_reader_t *read,
                      problem_t *problem) {
    gateway_t *gateway = open->call.gateway;
    method_t *method = open->call.method;
    call_request_t asked;
    status_t status = check_limits(open, request, problem);
    if (status == STATUS_OK) status = read(request, method->spec->is_stream, &asked, problem);
    if (status != STATUS_OK) {
        method_note_end(method, status, 0);
        return status;
    }
    char traceparent[TRACEPARENT_SIZE];
    traceparent_read(http_request_only_header(request, "traceparent"), traceparent);
    call_input_t input = {.token = asked.token,
                          .traceparent = traceparent,
                          .timeout_ms = asked.timeout_ms,
                          .is_json = open->is_json,
                          .is_gzip = asked.is_gzip,
                          .body = asked.message};
    if (!method_takes_token(method))
        input.address = origin_address(&gateway->access, open->exchange, request);
    arena_reset(&gateway->arena);
    return call_begin(&open->call, &input, problem);
}

void http_call_start(const http_call_t *prepared, const http_request_t *request,
                     call_reader_t *read) {
    static const http_events_t events = {
        .closed = on_closed, .idle = on_idle, .backed_up = on_backed_up};
    http_call_t *open = memory_dup(prepared, sizeof *open);
    http_hold(open->exchange, &events, open);
    problem_t problem;
    status_t status = begin(open, request, read, &problem);
    if (status == STATUS_OK) return;
    rpc_result_t failure = rpc_failure(status, &problem);
    open->call.deliver(&open->call, &failure);
}

const rpc_result_t *http_call_wrap(const http_call_t *open, bytes_t body, bytes_t *envelope) {
    buffer_t *reply = gateway_empty_reply(open->call.gateway);
    const rpc_result_t *failure = NULL;
    envelope_begin(reply, 0);
    if (open->is_json) {
        failure = call_write_json(&open->call, body, reply);
    } else {
        buffer_append(reply, body.data, body.size);
    }
    *envelope = envelope_end(reply);
    return failure;
}
