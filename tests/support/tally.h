/* A chi-squared test of seeded draws. */
#pragma once

#include <stdbool.h>

enum { TALLY_SIZE = 64 };

typedef struct {
    double counts[TALLY_SIZE];
} tally_t;

/* Whether just `outcomes` of the counts are above 0, and they differ no more than chance explains
 * in all but about 1 of 10,000 runs. */
bool tally_is_uniform(const tally_t *tally, int outcomes);
