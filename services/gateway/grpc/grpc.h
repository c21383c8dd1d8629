/* Calls by gRPC: https://github.com/grpc/grpc/blob/master/doc/PROTOCOL-HTTP2.md */
#pragma once

#include "services/gateway/gateway.h"
#include "services/gateway/grpc/codec.h"

/* For the HTTP server's option `is_duplex`. */
bool grpc_is_duplex(const http_request_t *request);

/* Answers a request for which grpc_is_request() holds. */
void grpc_handle(gateway_t *gateway, http_exchange_t *exchange, const http_request_t *request);
