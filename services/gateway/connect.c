#include "services/gateway/connect.h"

#include <stdlib.h>

#include "common/http/connect_error.h"
#include "services/gateway/connect_codec.h"
#include "services/gateway/http_call.h"
#include "services/gateway/origin.h"

enum { OK = 200, NO_CONTENT = 204, NOT_FOUND = 404, BAD_METHOD = 405, BAD_MEDIA_TYPE = 415 };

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
static const char *headers_for(const http_call_t *open, const char *more) {
    static const char usual[] = "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n";
    const char *origin = open->foreign_origin;
    if (!origin && !*more) return usual;
    arena_t *arena = &open->call.gateway->arena;
    arena_reset(arena);
    return origin ? arena_printf(arena, "%s%sAccess-Control-Allow-Origin: %s\r\nVary: Origin\r\n%s",
                                 usual, more, origin, origin_exposed_headers)
                  : arena_printf(arena, "%s%s", usual, more);
}

static void send_error(const http_call_t *open, unsigned http_status, status_t status,
                       const problem_t *problem) {
    buffer_t *body = gateway_empty_reply(open->call.gateway);
    connect_write_error(status, problem, body);
    buffer_append_text(body, "\n");
    const char *more = http_status == BAD_METHOD          ? "Allow: POST\r\n"
                       : status == STATUS_UNAUTHENTICATED ? "WWW-Authenticate: Bearer\r\n"
                       : status == STATUS_UNIMPLEMENTED   ? "Accept-Encoding: gzip\r\n"
                                                          : "";
    http_respond(open->exchange, &(http_response_t){http_status, "application/json",
                                                    headers_for(open, more), buffer_bytes(body)});
}

void connect_refuse(gateway_t *gateway, http_exchange_t *exchange, status_t status,
                    const problem_t *problem) {
    http_call_t open = {.call.gateway = gateway, .exchange = exchange};
    send_error(&open, http_status_of(status), status, problem);
}

static void deliver_unary(call_t *call, const rpc_result_t *result) {
    http_call_t *open = CONTAINER_OF(call, http_call_t, call);
    bytes_t body = result->body;
    if (result->status == STATUS_OK && open->is_json) {
        buffer_t *json = gateway_empty_reply(open->call.gateway);
        const rpc_result_t *failure = call_write_json(call, body, json);
        if (failure) result = failure;
        buffer_append_text(json, "\n");
        body = buffer_bytes(json);
    }
    if (result->status == STATUS_OK) {
        http_respond(open->exchange,
                     &(http_response_t){OK, connect_content_type(false, open->is_json),
                                        headers_for(open, ""), body});
    } else {
        send_error(open, http_status_of(result->status), result->status, result->problem);
    }
    free(open);
}

static void end_stream(const http_call_t *open, const rpc_result_t *result) {
    buffer_t *envelope = gateway_empty_reply(open->call.gateway);
    envelope_begin(envelope, ENVELOPE_END_OF_STREAM);
    buffer_append_text(envelope, "{");
    if (result->status != STATUS_OK) {
        buffer_append_text(envelope, "\"error\":");
        connect_write_error(result->status, result->problem, envelope);
    }
    buffer_append_text(envelope, "}");
    http_stream_write(open->exchange, envelope_end(envelope));
    http_stream_end(open->exchange, NULL);
}

static void deliver_stream(call_t *call, const rpc_result_t *result) {
    http_call_t *open = CONTAINER_OF(call, http_call_t, call);
    if (result->is_end) {
        end_stream(open, result);
        free(open);
        return;
    }
    bytes_t envelope;
    const rpc_result_t *failure = http_call_wrap(open, result->body, &envelope);
    if (failure) {
        call_end(call, failure);
    } else {
        http_stream_write(open->exchange, envelope);
    }
}

static void start(http_call_t *open, const http_request_t *request) {
    call_t *call = &open->call;
    call->deliver = call->method->spec->is_stream ? deliver_stream : deliver_unary;
    if (call->method->spec->is_stream) {
        /* The first header asks nginx to pass each message on at once. */
        const char *headers =
            headers_for(open, "X-Accel-Buffering: no\r\nConnect-Accept-Encoding: gzip\r\n");
        http_stream_begin(
            open->exchange,
            &(http_response_t){OK, connect_content_type(true, open->is_json), headers});
    }
    http_call_start(open, request, connect_read_request);
}

static void answer_preflight(const http_call_t *open, const http_request_t *request) {
    buffer_t more = {0};
    problem_t problem;
    status_t status = origin_answer_preflight(request, &more, &problem);
    if (status == STATUS_OK) {
        const char *headers = headers_for(open, buffer_text(&more));
        http_respond(open->exchange, &(http_response_t){NO_CONTENT, .headers = headers});
    } else {
        send_error(open, http_status_of(status), status, &problem);
    }
    buffer_fini(&more);
}

void connect_handle(gateway_t *gateway, http_exchange_t *exchange, const http_request_t *request) {
    http_call_t open = {.call.gateway = gateway, .exchange = exchange};
    const char *name = request->path + (request->path[0] == '/');
    problem_t problem;
    if (origin_check(gateway->service->settings, request, &open.foreign_origin, &problem)) {
        connect_refuse(gateway, exchange, STATUS_PERMISSION_DENIED, &problem);
    } else if (strcmp(request->method, "OPTIONS") == 0) {
        answer_preflight(&open, request);
    } else if (methods_find(&gateway->methods, name, &open.call.method, &problem)) {
        send_error(&open, NOT_FOUND, STATUS_UNIMPLEMENTED, &problem);
    } else if (strcmp(request->method, "POST") != 0) {
        send_error(&open, BAD_METHOD, STATUS_UNIMPLEMENTED, PROBLEM(KEY_HTTP_NOT_POST));
    } else if (connect_read_codec(request, open.call.method->spec->is_stream, &open.is_json,
                                  &problem)) {
        send_error(&open, BAD_MEDIA_TYPE, STATUS_INVALID_ARGUMENT, &problem);
    } else {
        start(&open, request);
    }
}
