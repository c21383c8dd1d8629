/* Which addresses a webhook may have. It is asked when one is set, and before each send. */
#pragma once

#include "common/base/status.h"
#include "common/base/text_list.h"

enum { WEBHOOK_URL_LENGTH_MAX = 1024 };

/* Takes only the plainest URLs, which every parser reads alike: `http` or `https`, a host name or
 * an address, a port, and a path of printable ASCII; otherwise INVALID_ARGUMENT. PERMISSION_DENIED
 * unless one of `hosts` is its HOST, its HOST:PORT, or *.DOMAIN for a domain above it. The problem
 * never quotes the path, which may be a secret. */
MUST_CHECK status_t webhook_url_check(const char *url, const text_list_t *hosts,
                                      problem_t *problem);
