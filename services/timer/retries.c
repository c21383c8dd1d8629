#include "services/timer/retries.h"

#include <sodium.h>

int64_t retry_pause_ms(int64_t failures, int64_t asked_ms) {
    /* Up to a quarter is added at random, so that matches that failed together drift apart. */
    enum { BASE_MAX_MS = RETRY_PAUSE_MAX_MS / 5 * 4 };
    int64_t pause_ms = RETRY_FIRST_PAUSE_MS;
    for (; failures > 1 && pause_ms < BASE_MAX_MS; failures--) pause_ms *= 2;
    if (pause_ms > BASE_MAX_MS) pause_ms = BASE_MAX_MS;
    pause_ms += randombytes_uniform(pause_ms / 4);
    if (asked_ms > RETRY_ASKED_MAX_MS) asked_ms = RETRY_ASKED_MAX_MS;
    return asked_ms > pause_ms ? asked_ms : pause_ms;
}
