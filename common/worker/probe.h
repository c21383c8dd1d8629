/* Version probes. A service that commits tells the one that has the watchers, but may die first. So
 * every watched match is compared with the store now and then. */
#pragma once

#include "common/worker/state.h"

enum { PROBE_EVERY_MS = 4000 };

/* The worker's probe alarm. It probes a share of the watched matches, and sets itself again. */
void probe_some(void *worker);
