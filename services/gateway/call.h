/* One client's call, whatever carried it: checked, passed to a service, and answered. */
#pragma once

#include <jansson.h>

#include "services/gateway/gateway.h"

enum { TIMEOUT_MAX_MS = 30 * 1000, REQUEST_ID_LENGTH_MAX = 128 };

typedef struct call call_t;

/* Gets each message of a stream, and then the end, or a unary call's one result. The bodies are
 * protobuf. At the end the call is over, and its memory may be freed. */
typedef void call_deliver_fn(call_t *call, const rpc_result_t *result);

/* It is part of the HTTP exchange's or the WebSocket call's own struct. Set the first three fields
 * and zero the rest. */
struct call {
    gateway_t *gateway;
    method_t *method;
    call_deliver_fn *deliver;
    rpc_id_t rpc;
    uint64_t started_ns;
    struct watch *watch;
    struct png_call *png; /* NULL unless it asks for a PNG. */
};

/* Lent for call_begin() only. */
typedef struct {
    const char *token;          /* May be NULL. */
    const identity_t *identity; /* Who calls if there is no token. May be NULL. */
    /* Optional. Called if the token is valid, once the call has begun or is about to be refused. */
    void (*on_valid_token)(call_t *call);
    uint64_t address;
    int64_t timeout_ms;      /* 0 if the client gave none. */
    const char *traceparent; /* From traceparent_read(). NULL or empty for none. */
    bool is_json;
    bool is_gzip;
    bytes_t body;
    json_t *tree; /* In place of a JSON `body`, if that is parsed already. */
} call_input_t;

/* After a failure the call is over, and nothing is delivered. Nothing is ever delivered before it
 * returns. A call whose JWT names an unknown key first waits for the provider's keys. */
MUST_CHECK status_t call_begin(call_t *call, const call_input_t *input, problem_t *problem);

/* Ends the call. Nothing more is delivered. */
void call_cancel(call_t *call);

/* Ends the call, and delivers this end. */
void call_end(call_t *call, const rpc_result_t *result);

/* What the services are told of the caller. It points into the identity. */
rpc_caller_t call_caller(const identity_t *identity);

/* Appends a result's body as JSON. If a service sent what is no such message, this appends nothing,
 * ends nothing, and returns the failure to report in its place; otherwise NULL. */
const rpc_result_t *call_write_json(const call_t *call, bytes_t body, buffer_t *out);
