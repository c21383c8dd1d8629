#include "common/runtime/heap.h"

#include <malloc.h>
#include <stdlib.h>
#include <time.h>

#include "common/base/memory.h"

enum {
    KEPT_SIZE_MAX = 16 << 20,
    POOLED_BLOCK_SIZE_MAX = 4 << 20,
    LOOK_EVERY_MS = 500,
    CALM_CPU_MS = 5,  /* Between two looks. */
    WORTH_CPU_MS = 50 /* Less work than this leaves too little behind to look for. */
};

struct heap_keeper {
    alarm_t *look;
    int64_t looked_cpu_ms;
    int64_t trimmed_cpu_ms;
};

static int64_t cpu_ms(void) {
    struct timespec used = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (int64_t)used.tv_sec * 1000 + used.tv_nsec / 1000000;
}

static void look(void *context) {
    heap_keeper_t *keeper = context;
    int64_t used_ms = cpu_ms();
    if (used_ms - keeper->looked_cpu_ms <= CALM_CPU_MS &&
        used_ms - keeper->trimmed_cpu_ms >= WORTH_CPU_MS) {
        malloc_trim(0);
        keeper->trimmed_cpu_ms = used_ms = cpu_ms();
    }
    keeper->looked_cpu_ms = used_ms;
    alarm_set(keeper->look, LOOK_EVERY_MS);
}

heap_keeper_t *heap_keeper_new(loop_t *loop) {
    mallopt(M_TRIM_THRESHOLD, KEPT_SIZE_MAX);
    mallopt(M_MMAP_THRESHOLD, POOLED_BLOCK_SIZE_MAX);
    /* Small blocks that wait unmerged are cold by the time that a large request merges them. */
    mallopt(M_MXFAST, 0);
    /* malloc_trim() would leave the top of a second heap, such as that of ZeroMQ's thread. */
    mallopt(M_ARENA_MAX, 1);
    heap_keeper_t *keeper = memory_new(sizeof *keeper);
    keeper->look = alarm_new(loop, look, keeper);
    alarm_set(keeper->look, LOOK_EVERY_MS);
    return keeper;
}

void heap_keeper_destroy(heap_keeper_t **keeper) {
    if (*keeper) alarm_destroy(&(*keeper)->look);
    free(*keeper);
    *keeper = NULL;
}
