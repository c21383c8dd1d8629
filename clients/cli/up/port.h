/* Ports for the children of `hap up`. */
#pragma once

#include <stdint.h>

#include "common/base/status.h"

/* Fails if anything listens on the port, even with SO_REUSEPORT; 0 takes a free one. The port stays
 * bound until this process ends, so that nothing else is given it while a child restarts. */
MUST_CHECK status_t port_reserve(const char *host, uint32_t *port, problem_t *problem);
