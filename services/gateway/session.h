/* A client's WebSocket, and the calls that are open on it. */
#pragma once

#include "services/gateway/gateway.h"

enum { SESSION_CALLS_MAX = 1024 };

/* Answers a request for /ws. */
void session_accept(gateway_t *gateway, http_exchange_t *exchange, const http_request_t *request);

/* Closes each socket once its calls have ended. */
void sessions_drain(gateway_t *gateway);
