/* What the requests and messages of Connect and gRPC have in common. Nothing here needs I/O. */
#pragma once

#include "common/http/request.h"

/* An envelope is a byte of flags, a message's length in four bytes, and the message. */
enum { ENVELOPE_HEAD_SIZE = 5, ENVELOPE_COMPRESSED = 1, ENVELOPE_END_OF_STREAM = 2 };

/* It points into the HTTP request. */
typedef struct {
    const char *token;  /* NULL if there is no Authorization header. */
    int64_t timeout_ms; /* 0 for none. */
    bytes_t message;
    bool is_gzip;
} call_request_t;

/* Reads a call as one protocol sends it. */
typedef status_t call_reader_t(const http_request_t *request, bool is_stream, call_request_t *read,
                               problem_t *problem);

/* Whether a Content-Type header, which may be NULL, names this type. */
bool codec_is_type(const char *header, const char *type);

MUST_CHECK status_t codec_read_token(const http_request_t *request, const char **token,
                                     problem_t *problem);

/* UNIMPLEMENTED if the header of that name is there, and says neither gzip nor identity. */
MUST_CHECK status_t codec_read_encoding(const http_request_t *request, const char *name,
                                        bool *is_gzip, problem_t *problem);

/* Takes the first envelope off `rest`. False, leaving `rest` as it was, if that is not whole. */
bool envelope_take(bytes_t *rest, uint8_t *flags, bytes_t *message);

/* Make an envelope of what is appended to an empty buffer between the two. */
void envelope_begin(buffer_t *envelope, uint8_t flags);
bytes_t envelope_end(buffer_t *envelope);
