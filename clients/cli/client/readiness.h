/* Asks a service's admin port whether it is ready, or for its metrics. */
#pragma once

#include <stdbool.h>

#include "common/base/buffer.h"
#include "common/base/status.h"

/* GETs /readyz, never through a proxy, and blocks for up to `limit_ms`. A host that stands for
 * every address is asked on loopback. STATUS_FAILED_PRECONDITION: it answers that it is not ready.
 */
MUST_CHECK status_t readiness_check(const char *host, int port, int limit_ms, problem_t *problem);

/* The same for an origin, such as "http://10.0.0.5:9100". */
MUST_CHECK status_t readiness_check_at(const char *origin, int limit_ms, problem_t *problem);

/* GETs /metrics in the same way. Returns whether `text` now holds them. */
bool readiness_read_metrics(const char *origin, int limit_ms, buffer_t *text);
