/* A request of any version of HTTP, and reading those of HTTP/1.1 from bytes, without I/O. */
#pragma once

#include <stdbool.h>

#include "common/base/buffer.h"

enum { HTTP_HEAD_SIZE_MAX = 16 * 1024, HTTP_HEADERS_MAX = 100 };

typedef struct {
    const char *method;
    const char *path;  /* As sent: not decoded. */
    const char *query; /* What follows the '?', or "". */
    bytes_t headers;   /* Name, NUL, value, NUL, and so on. */
    bytes_t body;
    bool body_too_big; /* The body is then left out, and an HTTP/1.1 connection will close. */
    bool keep_alive;
    bool is_http_1_0;
    bool is_http2;
} http_request_t;

/* The value of the first header of that name, in any letter case; NULL if there is none. */
const char *http_request_header(const http_request_t *request, const char *name);

/* The same for a header that may not be repeated: NULL if it is. */
const char *http_request_only_header(const http_request_t *request, const char *name);

/* Walks the items of a comma-separated header, over all the lines that have its name. Gives the
 * item after `previous`, or the first if that is NULL, and NULL after the last. An item ends at a
 * comma or a NUL. */
const char *http_request_next_item(const http_request_t *request, const char *name,
                                   const char *previous);

/* Whether a comma-separated header holds `item`, in any letter case, and not with "q=0". */
bool http_request_lists(const http_request_t *request, const char *name, const char *item);

/* Sets the request's path and query. They point into `target`, which is cut at its '?'. */
void http_request_set_target(http_request_t *request, char *target);

typedef enum {
    HTTP_READ_MORE,     /* All of the input was used. */
    HTTP_READ_CONTINUE, /* The same, and the client waits for "100 Continue". */
    HTTP_READ_DONE,
    HTTP_READ_MALFORMED,
    HTTP_READ_HEAD_TOO_BIG,
} http_read_t;

/* Reads one request. */
typedef struct http_reader http_reader_t;

http_reader_t *http_reader_new(size_t body_size_max);
void http_reader_destroy(http_reader_t **reader);

/* Uses input up to the request's end, and says how much in `consumed`. After any result but MORE
 * and CONTINUE, it must not be called again. */
http_read_t http_reader_feed(http_reader_t *reader, bytes_t input, size_t *consumed);

/* After DONE. It lives as long as the reader. */
const http_request_t *http_reader_request(const http_reader_t *reader);

/* The memory that the reader holds. */
size_t http_reader_size(const http_reader_t *reader);
