/* What a call costs in CPU and an idle stream in memory, counting client, server and ZeroMQ. */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "tests/support/rpc_rig.h"

enum { TURNS = 2000, STREAMS = 20000 };

static rig_t rig;

static void start(const char *secret) {
    rig_init_connected(&rig, secret);
}

static double call_cost_us(const char *secret, int together) {
    start(secret);
    rig_outcome_t outcome = {0};
    clock_t started = clock();
    for (int turn = 1; turn <= TURNS; turn++) {
        for (int i = 0; i < together; i++) rig_call(&rig, "key", "who", &outcome);
        RIG_UNTIL(&rig, outcome.ends == turn * together);
    }
    double seconds = (double)(clock() - started) / CLOCKS_PER_SEC;
    rig_fini(&rig);
    if (outcome.failures) exit(EXIT_FAILURE);
    return seconds * 1e6 / outcome.ends;
}

static size_t heap_size(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static size_t stream_size(void) {
    start(NULL);
    rig_outcome_t outcome = {0};
    size_t before = heap_size();
    for (int i = 1; i <= STREAMS; i++) {
        rig_open(&rig, "key", &outcome);
        if (i % 100 == 0) RIG_UNTIL(&rig, outcome.messages == i);
    }
    size_t size = (heap_size() - before) / STREAMS;
    rig_fini(&rig);
    return size;
}

int main(void) {
    printf("Calls a turn   Plain, us   CURVE, us\n");
    for (int together = 1; together <= 100; together *= 10) {
        double plain_us = call_cost_us(NULL, together);
        printf("%12d %11.1f %11.1f\n", together, plain_us, call_cost_us(RIG_SECRET, together));
    }
    printf("An idle stream, both ends: %zu bytes\n", stream_size());
    return EXIT_SUCCESS;
}
