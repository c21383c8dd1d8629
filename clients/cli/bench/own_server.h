/* A `hap up` of the benchmark's own, on a free port and in a temporary folder. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "common/base/status.h"

typedef struct {
    uint32_t replicas;
    const char *fsync;
    bool curve;
} server_options_t;

/* A zeroed struct is a server that is not running. */
typedef struct {
    pid_t pid;
    char data[PATH_MAX];
} own_server_t;

/* Returns once matches can be played. Call own_server_stop() whatever the result. */
MUST_CHECK status_t own_server_start(own_server_t *server, const server_options_t *options,
                                     problem_t *problem);

/* Stops it and removes its folder. */
void own_server_stop(own_server_t *server);
