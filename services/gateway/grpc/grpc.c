#include "services/gateway/grpc/grpc.h"

#include <stdlib.h>

#include "common/base/refusal.h"
#include "services/gateway/connect.h"
#include "services/gateway/grpc/response.h"
#include "services/gateway/grpc/standard.h"
#include "services/gateway/http_call.h"
#include "services/gateway/origin.h"

static void deliver(call_t *call, const rpc_result_t *result) {
    http_call_t *open = CONTAINER_OF(call, http_call_t, call);
    if (result->status == STATUS_OK && !(result->is_end && call->method->spec->is_stream)) {
        bytes_t envelope;
        const rpc_result_t *failure = http_call_wrap(open, result->body, &envelope);
        if (!failure) grpc_send(open->exchange, open->is_json, envelope);
        if (failure && !result->is_end) call_cancel(call);
        if (failure) result = failure;
    }
    if (!result->is_end) return;
    grpc_end(open->exchange, open->is_json, result->status, result->problem);
    free(open);
}

bool grpc_is_duplex(const http_request_t *request) {
    const standard_method_t *method = standard_find(request->path);
    return method && method->is_duplex && grpc_is_request(request);
}

static status_t start(http_call_t *prepared, const http_request_t *request, problem_t *problem) {
    gateway_t *gateway = prepared->call.gateway;
    TRY(origin_check(gateway->service->settings, request, &prepared->foreign_origin, problem));
    TRY(grpc_read_codec(request, &prepared->is_json, problem));
    const standard_method_t *standard = prepared->is_json ? NULL : standard_find(request->path);
    if (standard) return standard_start(gateway, standard, prepared->exchange, request, problem);
    const char *name = request->path + (request->path[0] == '/');
    TRY(methods_find(&gateway->methods, name, &prepared->call.method, problem));
    http_call_start(prepared, request, grpc_read_request);
    return STATUS_OK;
}

void grpc_handle(gateway_t *gateway, http_exchange_t *exchange, const http_request_t *request) {
    if (!request->is_http2) {
        connect_refuse(gateway, exchange, STATUS_UNIMPLEMENTED, PROBLEM(KEY_GRPC_NEEDS_HTTP2));
        return;
    }
    http_call_t prepared = {.call = {.gateway = gateway, .deliver = deliver}, .exchange = exchange};
    problem_t problem;
    status_t status = start(&prepared, request, &problem);
    if (status != STATUS_OK) grpc_end(exchange, prepared.is_json, status, &problem);
}
