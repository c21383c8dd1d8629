#include "services/gateway/pace.h"

enum {
    BUSY_CONNECTIONS =
        200, /* Fewer clients may be waiting for each other, and a pause would slow them all. */
    BUSY_CALLS = 100,
    BUSY_WITHIN_MS = 50,
    GATHER_US = 1000,
};

void pace_note_call(pace_t *pace, loop_t *loop, size_t connection_count) {
    int64_t now_ms = loop_now_ms(loop);
    if (pace->call_count++ == 0) pace->since_ms = now_ms;
    if (pace->call_count < BUSY_CALLS) return;
    pace->call_count = 0;
    if (connection_count >= BUSY_CONNECTIONS && now_ms - pace->since_ms <= BUSY_WITHIN_MS) {
        loop_space_iterations(loop, GATHER_US, BUSY_WITHIN_MS);
    }
}
