/* A pruning test by modular arithmetic: a hand equals its haps plus its leftovers, also when
 * counted modulo 2 and 3. It finds what no bound on fractional haps can, such as that 30 cards
 * whose shapes do not add up cannot make ten haps.
 *
 * At the bound's prices, each leftover card, each hap that costs more than 1 and each unused hap
 * that costs less has a slack, called its waste here. The waste of a set of `wanted` haps is
 * exactly the bound minus `wanted`. Whatever has no waste may be used freely, so the test asks
 * whether some choice within that allowance cancels the rest of the hand. */
#pragma once

#include "common/games/haps/bound.h"

/* False only if `options` cannot make `wanted` haps. */
bool haps_may_balance(const hand_t *hand, const haps_t *options, const haps_bound_t *bound,
                      unsigned wanted);
