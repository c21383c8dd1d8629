/* Kills a child that has stopped answering, so that the supervisor starts it again. */
#pragma once

#include "clients/cli/up/supervisor.h"

typedef struct watchdog watchdog_t;

/* Asks each child something once a second. The supervisor must outlive it. */
watchdog_t *watchdog_new(supervisor_t *supervisor, int64_t limit_seconds);

void watchdog_destroy(watchdog_t **watchdog);
