/* The parts of the Connect protocol that need no I/O. */
#pragma once

#include "services/gateway/codec.h"

/* The Content-Type of a call's request, which is that of its response too. */
const char *connect_content_type(bool is_stream, bool is_json);

/* Fails if the Content-Type is neither of those for such a method, which HTTP answers with 415. */
MUST_CHECK status_t connect_read_codec(const http_request_t *request, bool is_stream, bool *is_json,
                                       problem_t *problem);

/* A call_reader_t. */
MUST_CHECK status_t connect_read_request(const http_request_t *request, bool is_stream,
                                         call_request_t *read, problem_t *problem);
