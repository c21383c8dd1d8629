/* A service that commits tells the one that serves the watchers, but may die first. So every
 * watched match is compared with the store now and then. */
#pragma once

#include "common/worker/state.h"

enum { RECHECK_EVERY_MS = 4000 };

/* The match has gained its first watcher, or lost its last. */
void recheck_remember(resident_t *resident);
void recheck_forget(resident_t *resident);

/* The check alarm, whose context is the worker. */
void recheck_some(void *context);
