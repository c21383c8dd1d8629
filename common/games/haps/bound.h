/* An upper bound on the haps in a hand, from the problem in which haps may be fractional.
 *
 * Give each card a price of at least 0. No set has more haps than the hand's price plus what each
 * hap gains by costing less than 1. That holds for any prices, so the simplex method that finds
 * good ones may round freely. It runs in fixed point, so all machines take the same steps. */
#pragma once

#include "common/games/haps/haps.h"

typedef int64_t fixed_t;
enum { FIXED_ONE = 1 << 20 };

typedef struct {
    fixed_t haps; /* The bound. */
    fixed_t prices[CARD_KINDS];
    fixed_t copies[HAP_KINDS]; /* A near-optimal fractional set, which orders the search. */
} haps_bound_t;

/* Each of `options` may be used up to its `copies` times. */
void haps_bound(const hand_t *hand, const haps_t *options, haps_bound_t *bound);

/* The bound with every card priced at a third. It leaves `copies` as they are. */
void haps_bound_evenly(const hand_t *hand, const haps_t *options, haps_bound_t *bound);

/* Averages the prices with those fixed lists that also come near `wanted`, if there are any. The
 * bound gets no lower, but whatever any of the lists finds wasteful now shows as waste. */
bool haps_bound_blend(const hand_t *hand, const haps_t *options, unsigned wanted,
                      haps_bound_t *bound);

static inline fixed_t hap_price(const haps_bound_t *bound, const hap_t *hap) {
    return bound->prices[hap->cards[0]] + bound->prices[hap->cards[1]] +
           bound->prices[hap->cards[2]];
}

/* A cruder bound that costs next to nothing: the haps there would be if only shapes and marks
 * counted. */
unsigned haps_bound_by_shapes(const hand_t *hand);

/* The same from the number of cards in each group. A card's group is its number divided by 9. */
enum { SHAPE_GROUPS = 4 };
unsigned haps_bound_by_groups(const unsigned held[SHAPE_GROUPS]);
