/* The CPU time and memory of a server's processes, from /proc. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "common/base/status.h"

enum { METER_PROCESSES_MAX = 96 };

/* A zeroed meter has no processes, and reads only the driver and the wall clock. */
typedef struct {
    size_t count;
    char names[METER_PROCESSES_MAX][24]; /* Such as "gateway-1". */
    pid_t pids[METER_PROCESSES_MAX];
} meter_t;

/* Microseconds, counting all threads and reaped children (Redis's log rewrites). */
typedef struct {
    double all;
    double system;
    double redis;
    double driver;
    double wall;
    double each[METER_PROCESSES_MAX];
} usage_t;

/* Finds the processes of the `hap up` that uses this data folder. */
MUST_CHECK status_t meter_open(meter_t *meter, const char *data, problem_t *problem);

/* Adds the usage so far, times `sign`: -1 before a piece of work and 1 after it. False if a
 * process has ended, which spoils the measurement. */
MUST_CHECK bool meter_add(const meter_t *meter, usage_t *total, int sign);

/* Adds each process's resident memory in the same way, and returns their present total. */
double meter_add_rss_kib(const meter_t *meter, double each_kib[METER_PROCESSES_MAX], int sign);
