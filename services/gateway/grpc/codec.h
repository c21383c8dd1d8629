/* The parts of the gRPC protocol that need no I/O. */
#pragma once

#include "services/gateway/codec.h"

/* Whether it is a POST with one of gRPC's types, in whatever codec. gRPC-Web's are not. */
bool grpc_is_request(const http_request_t *request);

const char *grpc_content_type(bool is_json);

/* Fails for a codec other than protobuf and JSON. */
MUST_CHECK status_t grpc_read_codec(const http_request_t *request, bool *is_json,
                                    problem_t *problem);

/* Reads the timeout, and whether messages may come as gzip. */
MUST_CHECK status_t grpc_read_head(const http_request_t *request, call_request_t *read,
                                   problem_t *problem);

/* Checks an envelope's flags, given what grpc_read_head() found. */
MUST_CHECK status_t grpc_check_flags(uint8_t flags, bool may_be_gzip, problem_t *problem);

/* A call_reader_t. */
MUST_CHECK status_t grpc_read_request(const http_request_t *request, bool is_stream,
                                      call_request_t *read, problem_t *problem);

/* Appends the header lines that report a failure: its code, its message, and a google.rpc.Status
 * with a hap.v1.Refusal as its detail. */
void grpc_write_failure(status_t status, const problem_t *problem, buffer_t *out);
