/* One post on its way to Discord. It draws the picture, waits for its turn at the webhook, makes
 * sure that the channel is still set, and sends. A short rate limit is waited out, and a post that
 * is refused is tried once more, without its picture. */
#pragma once

#include "services/timer/endpoint.h"

typedef struct posting posting_t;

/* Called once, and never from within posting_start(). The posting is gone by then. */
typedef void posting_done_fn(void *context, const post_result_t *result);

/* Everything is lent until the callback. `notice` is one of the notices' `items`. */
posting_t *posting_start(const endpoint_t *endpoint, const notices_t *notices,
                         const notice_t *notice, posting_done_fn *done, void *context);

/* For a shutdown, once neither the store nor the HTTP client can call back. */
void posting_abandon(posting_t *posting);

/* Has its counters show 0 before the first post. */
void posting_add_metrics(void);
