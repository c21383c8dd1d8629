/* Decides whether a call is worth holding back for others to join it. Waking a worker and Redis
 * costs several times what a call does, so calls that share a frame are much cheaper. But a call
 * waits only if others are likely to come: if some about other matches just have. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* So many other matches must have had a call within the time that this one would wait. */
enum { BATCHING_OTHER_KEYS = 3 };

/* The latest calls that could have waited, each with a different key. A zeroed one is ready. */
typedef struct {
    struct recent_call {
        uint64_t key_hash;
        int64_t at_ms;
    } newest_first[BATCHING_OTHER_KEYS + 1];
} batching_t;

/* Notes a call, and says whether it should wait for up to `wait_ms`. */
bool batching_should_wait(batching_t *batching, uint64_t key_hash, int64_t now_ms, int64_t wait_ms);
