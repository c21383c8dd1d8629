/* gRPC's standard services, health and reflection. The gateway answers them itself. They take no
 * token, so their limits are by the client's address. */
#pragma once

#include "services/gateway/gateway.h"

typedef struct standard_method standard_method_t;

typedef struct {
    list_t link; /* In the gateway's `standard_calls`, or its `health_watches`. */
    gateway_t *gateway;
    const standard_method_t *method;
    http_exchange_t *exchange;
    alarm_t *deadline;
    uint64_t address;
    buffer_t input; /* The start of a message. */
    bool may_be_gzip;
    uint8_t health;      /* What a health watch was last told. */
    uint64_t files_sent; /* What a reflection stream has had. */
} standard_call_t;

struct standard_method {
    const char *path;
    bool is_duplex; /* It takes any number of requests. */
    bool is_stream; /* It stays open after its one request. */
    /* Answers one request. After a failure the call is ended with it. */
    status_t (*answer)(standard_call_t *call, bytes_t request, problem_t *problem);
};

/* NULL if the path is that of no standard method. */
const standard_method_t *standard_find(const char *path);

/* After a failure, the caller must end the response. */
MUST_CHECK status_t standard_start(gateway_t *gateway, const standard_method_t *method,
                                   http_exchange_t *exchange, const http_request_t *request,
                                   problem_t *problem);

/* Ends every call, so that its client turns to another gateway. */
void standard_drain(gateway_t *gateway);
