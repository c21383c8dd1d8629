/* Keeps freed memory while the process is busy, when taking it from the kernel again would cost a
 * page fault for each page, and gives it back once the process has calmed down. */
#pragma once

#include "common/runtime/loop.h"

typedef struct heap_trimmer heap_trimmer_t;

/* One for a process. */
heap_trimmer_t *heap_trimmer_new(loop_t *loop);
void heap_trimmer_destroy(heap_trimmer_t **trimmer);
