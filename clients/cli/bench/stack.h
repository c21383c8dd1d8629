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
} stack_options_t;

/* Zeroed, it is stopped. */
typedef struct {
    pid_t pid;
    char data[PATH_MAX];
} own_stack_t;

/* Returns once matches can be played. Call own_stack_stop() whatever the result. */
MUST_CHECK status_t own_stack_start(own_stack_t *stack, const stack_options_t *options,
                                    problem_t *problem);

/* Stops it and removes its folder. */
void own_stack_stop(own_stack_t *stack);
