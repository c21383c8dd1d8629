/* A failure in the form that the Connect protocol gives it, which the WebSocket uses too. */
#pragma once

#include "common/base/refusal.h"

/* Appends the JSON object: the code, the English message, and a hap.v1.Refusal as its detail. */
void connect_write_error(status_t status, const problem_t *problem, buffer_t *out);

/* Appends base64 without padding, which is how both Connect and gRPC send bytes as text. */
void connect_write_base64(bytes_t bytes, buffer_t *out);
