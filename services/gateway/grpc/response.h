/* Writing a gRPC response. Its headers go with its first message, so a call that fails before one
 * is answered with trailers only, which is what lets a client's retry policy try it again. */
#pragma once

#include "common/http/server.h"

void grpc_send(http_exchange_t *exchange, bool is_json, bytes_t envelope);

/* `problem` is read only after a failure. The exchange must not be used again. */
void grpc_end(http_exchange_t *exchange, bool is_json, status_t status, const problem_t *problem);
