#include "services/gateway/connect.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/traceparent.h"
#include "common/http/connect_error.h"
#include "services/gateway/call.h"
#include "services/gateway/connect_codec.h"
#include "services/gateway/origin.h"
#include "services/gateway/watch.h"

enum { OK = 200, NO_CONTENT = 204, NOT_FOUND = 404, BAD_METHOD = 405, BAD_MEDIA_TYPE = 415 };

typedef struct {
    call_t call;
    http_exchange_t *connection;
    const char *foreign_origin;
    bool is_json;
} exchange_t;

static unsigned http_status_of(status_t status) {
    static const uint16_t statuses[STATUS_COUNT] = {
        [STATUS_CANCELED] = 499,
        [STATUS_INVALID_ARGUMENT] = 400,
        [STATUS_DEADLINE_EXCEEDED] = 504,
        [STATUS_NOT_FOUND] = 404,
        [STATUS_ALREADY_EXISTS] = 409,
        [STATUS_PERMISSION_DENIED] = 403,
        [STATUS_RESOURCE_EXHAUSTED] = 429,
        [STATUS_FAILED_PRECONDITION] = 400,
        [STATUS_ABORTED] = 409,
        [STATUS_OUT_OF_RANGE] = 400,
        [STATUS_UNIMPLEMENTED] = 501,
        [STATUS_UNAVAILABLE] = 503,
        [STATUS_UNAUTHENTICATED] = 401,
    };
    return statuses[status] ? statuses[status] : 500;
}

/* A response's headers, in the gateway's arena, whose earlier contents are no longer needed. */
static const char *headers_for(const exchange_t *exchange, const char *more) {
    static const char usual[] = "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n";
    const char *origin = exchange->foreign_origin;
    if (!origin && !*more) return usual;
    arena_t *arena = &exchange->call.gateway->arena;
    arena_reset(arena);
    return origin ? arena_printf(arena, "%s%sAccess-Control-Allow-Origin: %s\r\nVary: Origin\r\n%s",
                                 usual, more, origin, origin_exposed_headers)
                  : arena_printf(arena, "%s%s", usual, more);
}

static buffer_t *empty_reply(const exchange_t *exchange) {
    buffer_t *reply = &exchange->call.gateway->reply;
    if (reply->capacity > BODY_SIZE_MAX) buffer_fini(reply);
    reply->size = 0;
    return reply;
}

static void send_error(const exchange_t *exchange, unsigned http_status, status_t status,
                       const problem_t *problem) {
    buffer_t *body = empty_reply(exchange);
    connect_write_error(status, problem, body);
    buffer_append_text(body, "\n");
    const char *more = http_status == BAD_METHOD          ? "Allow: POST\r\n"
                       : status == STATUS_UNAUTHENTICATED ? "WWW-Authenticate: Bearer\r\n"
                       : status == STATUS_UNIMPLEMENTED   ? "Accept-Encoding: identity\r\n"
                                                          : "";
    http_respond(exchange->connection,
                 &(http_response_t){http_status, "application/json", headers_for(exchange, more),
                                    buffer_bytes(body)});
}

void connect_refuse(gateway_t *gateway, http_exchange_t *connection, status_t status,
                    const problem_t *problem) {
    exchange_t exchange = {.call.gateway = gateway, .connection = connection};
    send_error(&exchange, http_status_of(status), status, problem);
}

static void deliver_unary(call_t *call, const rpc_result_t *result) {
    exchange_t *exchange = CONTAINER_OF(call, exchange_t, call);
    bytes_t body = result->body;
    if (result->status == STATUS_OK && exchange->is_json) {
        buffer_t *json = empty_reply(exchange);
        const rpc_result_t *failure = call_write_json(call, body, json);
        if (failure) result = failure;
        buffer_append_text(json, "\n");
        body = buffer_bytes(json);
    }
    if (result->status == STATUS_OK) {
        http_respond(exchange->connection,
                     &(http_response_t){OK, connect_content_type(false, exchange->is_json),
                                        headers_for(exchange, ""), body});
    } else {
        send_error(exchange, http_status_of(result->status), result->status, result->problem);
    }
    free(exchange);
}

static buffer_t *begin_envelope(const exchange_t *exchange, uint8_t flags) {
    buffer_t *envelope = empty_reply(exchange);
    buffer_append(envelope, (uint8_t[ENVELOPE_HEAD_SIZE]){flags}, ENVELOPE_HEAD_SIZE);
    return envelope;
}

static void send_envelope(const exchange_t *exchange, buffer_t *envelope) {
    size_t size = envelope->size - ENVELOPE_HEAD_SIZE;
    for (size_t i = ENVELOPE_HEAD_SIZE - 1; i > 0; i--, size >>= 8)
        envelope->data[i] = (uint8_t)size;
    http_stream_write(exchange->connection, buffer_bytes(envelope));
}

static void end_stream(const exchange_t *exchange, const rpc_result_t *result) {
    buffer_t *envelope = begin_envelope(exchange, ENVELOPE_END_OF_STREAM);
    buffer_append_text(envelope, "{");
    if (result->status != STATUS_OK) {
        buffer_append_text(envelope, "\"error\":");
        connect_write_error(result->status, result->problem, envelope);
    }
    buffer_append_text(envelope, "}");
    send_envelope(exchange, envelope);
    http_stream_end(exchange->connection, NULL);
}

static void deliver_stream(call_t *call, const rpc_result_t *result) {
    exchange_t *exchange = CONTAINER_OF(call, exchange_t, call);
    if (result->is_end) {
        end_stream(exchange, result);
        free(exchange);
        return;
    }
    buffer_t *envelope = begin_envelope(exchange, 0);
    const rpc_result_t *failure = NULL;
    if (exchange->is_json) {
        failure = call_write_json(call, result->body, envelope);
    } else {
        buffer_append(envelope, result->body.data, result->body.size);
    }
    if (failure) {
        call_end(call, failure);
    } else {
        send_envelope(exchange, envelope);
    }
}

static void on_closed(void *owner) {
    exchange_t *exchange = owner;
    call_cancel(&exchange->call);
    free(exchange);
}

/* The protocol has no ping, so an empty message keeps proxies from closing a silent stream. */
static void on_idle(void *owner) {
    exchange_t *exchange = owner;
    if (exchange->call.method->spec->is_stream) deliver_stream(&exchange->call, &(rpc_result_t){0});
}

static void on_backed_up(void *owner, bool is_backed_up) {
    watch_set_paused(((exchange_t *)owner)->call.watch, is_backed_up);
}

static status_t begin(exchange_t *exchange, const http_request_t *request, problem_t *problem) {
    gateway_t *gateway = exchange->call.gateway;
    method_t *method = exchange->call.method;
    connect_request_t read;
    identity_t identity = {0};
    bool takes_token = method_takes_token(method);
    status_t status = request->body_too_big
                          ? REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_HTTP_BODY_TOO_BIG,
                                   .max = BODY_SIZE_MAX)
                          : connect_read_request(request, method->spec->is_stream, &read, problem);
    if (status == STATUS_OK && takes_token && read.token) {
        status = access_identify(&gateway->access, read.token, &identity, problem);
    }
    if (status != STATUS_OK) {
        method_note_end(method, status, 0);
        return status;
    }
    char traceparent[TRACEPARENT_SIZE];
    traceparent_read(http_request_only_header(request, "traceparent"), traceparent);
    call_input_t input = {.identity = &identity,
                          .traceparent = traceparent,
                          .timeout_ms = read.timeout_ms,
                          .is_json = exchange->is_json,
                          .body = read.message};
    if (!takes_token)
        input.address = origin_address(&gateway->access, exchange->connection, request);
    arena_reset(&gateway->arena);
    status = call_begin(&exchange->call, &input, problem);
    identity_fini(&identity);
    return status;
}

static void start(exchange_t *exchange, const http_request_t *request) {
    static const http_events_t events = {
        .closed = on_closed, .idle = on_idle, .backed_up = on_backed_up};
    call_t *call = &exchange->call;
    call->deliver = call->method->spec->is_stream ? deliver_stream : deliver_unary;
    if (call->method->spec->is_stream) {
        /* The header asks nginx to pass each message on at once. */
        http_stream_begin(exchange->connection,
                          &(http_response_t){OK, connect_content_type(true, exchange->is_json),
                                             headers_for(exchange, "X-Accel-Buffering: no\r\n")});
    }
    http_hold(exchange->connection, &events, exchange);
    problem_t problem;
    status_t status = begin(exchange, request, &problem);
    if (status == STATUS_OK) return;
    rpc_result_t failure = rpc_failure(status, &problem);
    call->deliver(call, &failure);
}

static void answer_preflight(const exchange_t *exchange, const http_request_t *request) {
    buffer_t more = {0};
    problem_t problem;
    status_t status = origin_answer_preflight(request, &more, &problem);
    if (status == STATUS_OK) {
        const char *headers = headers_for(exchange, buffer_text(&more));
        http_respond(exchange->connection, &(http_response_t){NO_CONTENT, .headers = headers});
    } else {
        send_error(exchange, http_status_of(status), status, &problem);
    }
    buffer_fini(&more);
}

void connect_handle(gateway_t *gateway, http_exchange_t *connection,
                    const http_request_t *request) {
    exchange_t exchange = {.call.gateway = gateway, .connection = connection};
    const char *name = request->path + (request->path[0] == '/');
    problem_t problem;
    if (origin_check(gateway->service->settings, request, &exchange.foreign_origin, &problem)) {
        connect_refuse(gateway, connection, STATUS_PERMISSION_DENIED, &problem);
    } else if (strcmp(request->method, "OPTIONS") == 0) {
        answer_preflight(&exchange, request);
    } else if (methods_find(&gateway->methods, name, &exchange.call.method, &problem)) {
        send_error(&exchange, NOT_FOUND, STATUS_UNIMPLEMENTED, &problem);
    } else if (strcmp(request->method, "POST") != 0) {
        send_error(&exchange, BAD_METHOD, STATUS_UNIMPLEMENTED, PROBLEM(KEY_HTTP_NOT_POST));
    } else if (connect_read_codec(request, exchange.call.method->spec->is_stream, &exchange.is_json,
                                  &problem)) {
        send_error(&exchange, BAD_MEDIA_TYPE, STATUS_INVALID_ARGUMENT, &problem);
    } else {
        start(memory_dup(&exchange, sizeof exchange), request);
    }
}
