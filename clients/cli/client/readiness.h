/* Asks a service whether it is ready. */
#pragma once

#include "common/base/status.h"

/* GETs /readyz, never through a proxy, and blocks for up to `limit_ms`. A host that stands for
 * every address is asked on loopback. */
MUST_CHECK status_t readiness_check(const char *host, int port, int limit_ms, problem_t *problem);
