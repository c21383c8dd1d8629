/* Keeps freed memory while the process is busy, when taking it from the kernel again would cost a
 * page fault for each page, and gives it back once the process has calmed down. */
#pragma once

#include "common/runtime/loop.h"

typedef struct heap_keeper heap_keeper_t;

/* One for a process. */
heap_keeper_t *heap_keeper_new(loop_t *loop);
void heap_keeper_destroy(heap_keeper_t **keeper);
