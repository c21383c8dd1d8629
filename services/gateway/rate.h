/* Rate limits by the generic cell rate algorithm, which keeps one time for each caller. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t interval_ns; /* Between calls at the steady rate. */
    int64_t burst_ns;    /* How far ahead of that rate a caller may get. */
} rate_t;

/* `count` calls in each `period_seconds`, of which `burst_seconds`' worth may come at once. */
static inline rate_t rate_of(int64_t count, int64_t period_seconds, int64_t burst_seconds) {
    return (rate_t){period_seconds * 1000000000 / count, burst_seconds * 1000000000};
}

/* The rate for a call that counts as `weight` of them. */
static inline rate_t rate_weighed(rate_t rate, int64_t weight) {
    return (rate_t){rate.interval_ns * weight, rate.burst_ns};
}

/* Whether one more call is allowed. `used_until_ns` is the caller's state, and starts at 0. A
 * refusal costs the caller nothing. */
static inline bool rate_allows(rate_t rate, int64_t *used_until_ns, int64_t now_ms) {
    int64_t now_ns = now_ms * 1000000;
    int64_t until_ns = (*used_until_ns > now_ns ? *used_until_ns : now_ns) + rate.interval_ns;
    if (until_ns - now_ns > rate.burst_ns) return false;
    *used_until_ns = until_ns;
    return true;
}

enum { RATE_ROW_SIZE = 8192 };

/* The states of any number of callers in fixed memory. A zeroed table is ready. */
typedef struct {
    int64_t rows[2][RATE_ROW_SIZE];
} rate_table_t;

/* `key` is a hash that callers cannot choose. Each has a place in both rows and is refused only if
 * both are used up, so sharing one with a flooder does no harm. */
static inline bool rate_table_allows(rate_table_t *table, rate_t rate, uint64_t key,
                                     int64_t now_ms) {
    bool first = rate_allows(rate, &table->rows[0][key % RATE_ROW_SIZE], now_ms);
    bool second = rate_allows(rate, &table->rows[1][(key >> 32) % RATE_ROW_SIZE], now_ms);
    return first || second;
}
