/* Keeps freed memory while the process is busy, when taking it from the kernel again would cost a
 * page fault for each page, and returns it to the kernel once the process is idle. */
#pragma once

#include "common/runtime/loop.h"

typedef struct heap_trimmer heap_trimmer_t;

/* Make only one in a process. */
heap_trimmer_t *heap_trimmer_new(loop_t *loop);
void heap_trimmer_destroy(heap_trimmer_t **trimmer);

/* For memory that is freed with next to no work, as when a cache expires in an idle process. */
void heap_note_freed(size_t size);
