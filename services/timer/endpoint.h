/* Where a webhook is sent: its URL, its filter and its secrets. */
#pragma once

#include "common/http/client.h"
#include "common/worker/worker.h"
#include "services/timer/notices.h"

typedef struct {
    service_t *service;
    worker_t *worker;
    http_client_t *client;
} endpoint_t;

typedef enum {
    POST_DELIVERED,
    POST_FAILED,   /* It is to be tried again. */
    POST_REFUSED,  /* The receiver will never take this one. */
    POST_GONE,     /* The receiver wants no more. */
    POST_PUT_OFF,  /* It has not failed, but cannot be sent yet. */
    POST_UNWANTED, /* Its channel has been removed or replaced. */
} post_outcome_t;

typedef struct {
    post_outcome_t outcome;
    int64_t wait_ms; /* At least this long must pass before the next try. */
    char error[80];  /* Such as "HTTP 503". It holds no part of the URL. */
} post_result_t;

/* The URL for the notices' `items`. */
const char *endpoint_url(const endpoint_t *endpoint, const notices_t *notices);

/* Whether the filter lets one of the notices' `items` through. */
bool endpoint_wants(const endpoint_t *endpoint, const notices_t *notices, const notice_t *notice);

/* Whether the URL's host is allowed. The operator may have changed the list since the URL was set,
 * and may change it back. */
MUST_CHECK status_t endpoint_check(const endpoint_t *endpoint, const notices_t *notices,
                                   problem_t *problem);

/* Posts the JSON `body` for one of the notices' `items`, and a PNG with it unless that is empty. */
void endpoint_post(const endpoint_t *endpoint, const notices_t *notices, const notice_t *notice,
                   const char *body, bytes_t png, http_answer_fn *done, void *context);

/* What an answer means by Standard Webhooks. */
post_result_t endpoint_result(const http_answer_t *answer);
