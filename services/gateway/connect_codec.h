/* The parts of the Connect protocol that need no I/O. */
#pragma once

#include "common/http/request.h"

enum { ENVELOPE_HEAD_SIZE = 5, ENVELOPE_END_OF_STREAM = 2 };

typedef struct {
    const char *token;  /* NULL if there is no Authorization header. */
    int64_t timeout_ms; /* 0 for none. */
    bytes_t message;
} connect_request_t;

/* The Content-Type of a call's request, which is that of its response too. */
const char *connect_content_type(bool is_stream, bool is_json);

/* Fails if the Content-Type is neither of those for such a method, which HTTP answers with 415. */
MUST_CHECK status_t connect_read_codec(const http_request_t *request, bool is_stream, bool *is_json,
                                       problem_t *problem);

/* Reads the token, the timeout and the body. The result points into `request`. */
MUST_CHECK status_t connect_read_request(const http_request_t *request, bool is_stream,
                                         connect_request_t *read, problem_t *problem);
