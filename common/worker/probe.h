/* Version probes. A service that commits tells the one that has the watchers, but may die first. So
 * every watched match is compared with the store now and then. */
#pragma once

#include "common/worker/state.h"

enum { PROBE_EVERY_MS = 4000 };

/* Says that the store has just confirmed the match. If it is watched, its next probe comes within
 * PROBE_EVERY_MS of now, so a match that commits often is never probed. */
void probe_put_off(cached_t *cached);

/* The worker's probe alarm. It probes the matches that are due, and sets itself again. */
void probe_some(void *worker);
