/* The benchmark's two measurements. If the server is our own, each gets a fresh one. The method and
 * the field names are those used to measure other game servers, so that results compare. */
#pragma once

#include "clients/cli/bench/results.h"
#include "clients/cli/bench/wave.h"
#include "clients/cli/client/access.h"

typedef struct {
    network_t *network;
    const access_t *access;
    const meter_t *meter; /* Without processes, no CPU or memory is reported. */
    wave_plan_t plan;
    uint32_t seconds;
    uint32_t warm_up_seconds;
    uint32_t rate; /* Orders a second, or 0 for a closed loop. */
    uint32_t chat; /* With a rate: messages for each order. */
    results_t *results;
} bench_t;

/* After a warm-up, waves of set-up, play and tear-down for `seconds`, each metered apart. False
 * after a failure, which the network holds. */
bool bench_load(const bench_t *bench);

/* Memory and CPU of matches that have played one round and then gone quiet. */
bool bench_idle(const bench_t *bench);
