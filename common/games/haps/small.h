/* The exact search for a hand small enough to have a bit for each card. Its steps are so cheap that
 * it is faster without the pruning tests that search.c needs. */
#pragma once

#include "common/games/haps/haps.h"

enum { SMALL_HAND_MAX = 32 };

/* `haps` lists every different hap in the hand, with no copies. Sets the copies to those of a
 * largest set; which one depends on the order of the list. */
void haps_search_small(const hand_t *hand, haps_t *haps);
