#include "common/runtime/heap.h"

#include <malloc.h>
#include <stdlib.h>
#include <time.h>

#include "common/base/block_pool.h"
#include "common/base/memory.h"

enum {
    KEPT_SIZE_MAX = 16 << 20,
    POOLED_BLOCK_SIZE_MAX = 4 << 20,
    CHECK_EVERY_MS = 1000,
    EAGER_CHECK_MS = 250, /* While a trim is waiting for the process to be idle. */
    IDLE_CPU_MS = 4,      /* The process is idle if it used at most this between two checks. */
    /* A trim is worth its cost after this much work, or once this much is known to be freed. */
    TRIM_AFTER_CPU_MS = 50,
    TRIM_AFTER_FREED_SIZE = 1 << 20,
};

/* What heap_note_freed() has been told since the last trim. */
static size_t freed_size;

struct heap_trimmer {
    loop_t *loop;
    alarm_t *check;
    int64_t checked_cpu_ms;
    int64_t trimmed_cpu_ms;
};

static int64_t cpu_ms(void) {
    struct timespec used = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (int64_t)used.tv_sec * 1000 + used.tv_nsec / 1000000;
}

static void check(void *context) {
    heap_trimmer_t *trimmer = context;
    int64_t used_ms = cpu_ms();
    bool is_worth_it = used_ms - trimmer->trimmed_cpu_ms >= TRIM_AFTER_CPU_MS ||
                       freed_size >= TRIM_AFTER_FREED_SIZE;
    if (is_worth_it && used_ms - trimmer->checked_cpu_ms <= IDLE_CPU_MS) {
        malloc_trim(0);
        block_pool_trim();
        freed_size = 0;
        trimmer->trimmed_cpu_ms = used_ms = cpu_ms();
        is_worth_it = false;
    }
    trimmer->checked_cpu_ms = used_ms;
    alarm_set(trimmer->check,
              loop_until_tick_ms(trimmer->loop, is_worth_it ? EAGER_CHECK_MS : CHECK_EVERY_MS));
}

void heap_note_freed(size_t size) {
    freed_size += size;
}

heap_trimmer_t *heap_trimmer_new(loop_t *loop) {
    mallopt(M_TRIM_THRESHOLD, KEPT_SIZE_MAX);
    mallopt(M_MMAP_THRESHOLD, POOLED_BLOCK_SIZE_MAX);
    /* Turns fastbins off: their blocks have left the CPU cache by the time that a large request
     * makes malloc merge them. */
    mallopt(M_MXFAST, 0);
    /* One arena for all threads: malloc_trim() does not shrink the top of any other, such as the
     * one that ZeroMQ's thread would get. */
    mallopt(M_ARENA_MAX, 1);
    heap_trimmer_t *trimmer = memory_new(sizeof *trimmer);
    trimmer->loop = loop;
    trimmer->check = alarm_new(loop, check, trimmer);
    alarm_set(trimmer->check, CHECK_EVERY_MS);
    return trimmer;
}

void heap_trimmer_destroy(heap_trimmer_t **trimmer) {
    if (*trimmer) alarm_destroy(&(*trimmer)->check);
    free(*trimmer);
    *trimmer = NULL;
}
