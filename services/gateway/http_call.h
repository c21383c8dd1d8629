/* A call that has an HTTP exchange to itself, as in Connect and gRPC. */
#pragma once

#include "services/gateway/call.h"
#include "services/gateway/codec.h"

typedef struct {
    call_t call;
    http_exchange_t *exchange;
    const char *foreign_origin;
    bool is_json;
} http_call_t;

/* Makes the call on a copy of `prepared`. The copy's `deliver` gets every result, a refusal too,
 * and must free the copy at the end. */
void http_call_start(const http_call_t *prepared, const http_request_t *request,
                     call_reader_t *read);

/* Puts a result's body in an envelope, in the gateway's `reply`. Returns what call_write_json()
 * does. */
const rpc_result_t *http_call_wrap(const http_call_t *open, bytes_t body, bytes_t *envelope);
