/* Where a match's own webhook, or the deployment's, is sent: its URL, its filter and its secrets.
 */
#pragma once

#include "common/http/client.h"
#include "common/runtime/settings.h"
#include "services/timer/notices.h"

typedef struct {
    webhook_kind_t kind;
    const settings_t *settings;
    const keys_t *keys;
    http_client_t *client;
} endpoint_t;

const char *endpoint_url(const endpoint_t *endpoint, const match_t *match);

/* Whether the filter lets the notice through. */
bool endpoint_wants(const endpoint_t *endpoint, const match_t *match, const notice_t *notice);

/* Signs and posts one of the notices' `items`. If the URL's host is not allowed it fails instead,
 * and does not call back. */
MUST_CHECK status_t endpoint_post(const endpoint_t *endpoint, const notices_t *notices,
                                  const notice_t *notice, int64_t now_ms, http_answer_fn *done,
                                  void *context, problem_t *problem);
