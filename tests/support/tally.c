#include "tests/support/tally.h"

#include <math.h>

bool tally_is_uniform(const tally_t *tally, int outcomes) {
    double total = 0;
    int seen = 0;
    for (int i = 0; i < TALLY_SIZE; i++) {
        total += tally->counts[i];
        seen += tally->counts[i] > 0;
    }
    double expected = total / outcomes;
    double statistic = 0;
    for (int i = 0; i < TALLY_SIZE; i++) {
        if (tally->counts[i] > 0) statistic += pow(tally->counts[i] - expected, 2) / expected;
    }
    /* Wilson and Hilferty's approximation of the quantile, at 3.72 standard deviations. */
    double variance = 2.0 / (9 * (outcomes - 1));
    double limit = (outcomes - 1) * pow(1 - variance + 3.72 * sqrt(variance), 3);
    return seen == outcomes && statistic < limit;
}
