/* HTTP POSTs by libcurl, on the event loop. It follows no redirect and uses no proxy, so a request
 * goes to the host in its URL and nowhere else. */
#pragma once

#include "common/runtime/loop.h"

enum { POST_TIMEOUT_MS = 20000 };

typedef struct poster poster_t;

typedef struct {
    long http_status;       /* 0 if no answer came. */
    int64_t retry_after_ms; /* The answer's Retry-After, or 0. */
    const char *problem;    /* If no answer came. It holds no part of the URL. */
} post_result_t;

/* Called once, and never from within poster_post(). */
typedef void post_done_fn(void *context, const post_result_t *result);

/* `ca_file` is lent, and may be empty. Its authorities are trusted besides the system's. */
poster_t *poster_new(loop_t *loop, const char *ca_file);

/* Drops the requests under way, without their callbacks. */
void poster_destroy(poster_t **poster);

/* Copies everything. `headers` are whole lines, ended by NULL. */
void poster_post(poster_t *poster, const char *url, const char *const *headers, const char *body,
                 post_done_fn *done, void *context);
