/* HTTP requests by libcurl, on the event loop. It follows no redirect and uses no proxy, so a
 * request goes to the host in its URL and nowhere else. */
#pragma once

#include "common/base/buffer.h"
#include "common/runtime/loop.h"

typedef struct http_client http_client_t;

typedef struct {
    const char *name;
    const char *type;
    bytes_t data;
    const char *file_name; /* NULL unless it is a file. */
} http_form_part_t;

typedef struct {
    const char *url;
    const char *const *headers; /* Whole lines, ended by NULL. */
    const char *body;           /* With this or a form it is a POST, and otherwise a GET. */
    int64_t timeout_ms;
    size_t answer_size_max;       /* A longer answer is cut off, and has a problem. */
    const http_form_part_t *form; /* Sent as multipart/form-data. */
    size_t form_count;
} http_client_request_t;

typedef struct {
    long http_status;       /* 0 if no answer came. */
    int64_t retry_after_ms; /* The answer's Retry-After, or 0. */
    const char *problem;    /* NULL if the whole answer came. It holds no part of the URL. */
    bytes_t body;
    void *transfer; /* For http_answer_header(). */
} http_answer_t;

/* The value of one of the answer's headers, or "". It lasts until the next call. */
const char *http_answer_header(const http_answer_t *answer, const char *name);

/* Called once, and never from within http_client_send(). The answer is lent for the call. */
typedef void http_answer_fn(void *context, const http_answer_t *answer);

/* `ca_file` is lent, and may be empty. Its authorities are trusted besides the system's. */
http_client_t *http_client_new(loop_t *loop, const char *ca_file);

/* Drops the requests under way, without their callbacks. Not to be called from one. */
void http_client_destroy(http_client_t **client);

/* Copies the whole request. */
void http_client_send(http_client_t *client, const http_client_request_t *request,
                      http_answer_fn *done, void *context);
