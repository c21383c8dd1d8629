/* Calls over HTTP, by the Connect protocol: https://connectrpc.com/docs/protocol */
#pragma once

#include "services/gateway/gateway.h"

void connect_handle(gateway_t *gateway, http_exchange_t *exchange, const http_request_t *request);

/* Answers with the protocol's error, under the HTTP status that goes with it. */
void connect_refuse(gateway_t *gateway, http_exchange_t *exchange, status_t status,
                    const problem_t *problem);
