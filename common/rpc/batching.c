#include "common/rpc/batching.h"

#include <string.h>

bool batching_should_wait(batching_t *batching, uint64_t key_hash, int64_t now_ms,
                          int64_t wait_ms) {
    struct recent_call *calls = batching->newest_first;
    size_t replaced = 0;
    while (replaced < BATCHING_OTHER_KEYS && calls[replaced].key_hash != key_hash) replaced++;
    memmove(calls + 1, calls, replaced * sizeof *calls);
    calls[0] = (struct recent_call){key_hash, now_ms};
    const struct recent_call *oldest = &calls[BATCHING_OTHER_KEYS];
    return oldest->key_hash != 0 && now_ms - oldest->at_ms < wait_ms;
}
