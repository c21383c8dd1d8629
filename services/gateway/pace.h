/* Chooses whether a gateway batches its calls. A wake-up costs more than a call, and each of the
 * gateway's wakes a worker and Redis too. So with many clients calling often it takes their calls
 * once a millisecond; otherwise it takes each at once. */
#pragma once

#include <stddef.h>

#include "common/runtime/loop.h"

/* A zeroed one is ready. */
typedef struct {
    int64_t since_ms;
    int64_t call_count;
} pace_t;

/* Counts a call, and may delay the loop's next iteration. */
void pace_note_call(pace_t *pace, loop_t *loop, size_t connection_count);
