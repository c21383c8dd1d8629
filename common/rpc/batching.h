/* Decides whether a call is worth holding back for others to join it. Waking a worker and Redis
 * costs several times what a call does, so calls that share a frame are much cheaper. But a call
 * waits only if others are likely to come, which is when one about another match just has. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* What is remembered of the calls that could have waited. A zeroed one is ready. */
typedef struct {
    uint64_t latest_key_hash;
    int64_t latest_ms;
    int64_t other_ms; /* Of the latest with another key than that, or 0. */
} batching_t;

/* Notes a call, and says whether it should wait for up to `wait_ms`. */
static inline bool batching_should_wait(batching_t *batching, uint64_t key_hash, int64_t now_ms,
                                        int64_t wait_ms) {
    if (key_hash != batching->latest_key_hash) batching->other_ms = batching->latest_ms;
    batching->latest_key_hash = key_hash;
    batching->latest_ms = now_ms;
    return batching->other_ms != 0 && now_ms - batching->other_ms < wait_ms;
}
