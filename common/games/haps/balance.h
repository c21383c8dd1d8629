/* The test that counting modulo 2 and 3 gives: a hand is its haps plus its leftovers there too. It
 * sees what no bound on fractional haps can, such as that 30 cards whose shapes do not add up
 * cannot make ten haps, however many haps they hold.
 *
 * At the bound's prices each leftover, each dear hap and each cheap hap left out wastes something,
 * and a set of `wanted` haps wastes just what the bound has above it. What wastes nothing may be
 * used freely, so the question is whether the affordable waste can cancel the rest of the hand. */
#pragma once

#include "common/games/haps/bound.h"

/* False only if `options` cannot make `wanted` haps. */
bool haps_may_balance(const hand_t *hand, const haps_t *options, const haps_bound_t *bound,
                      unsigned wanted);
