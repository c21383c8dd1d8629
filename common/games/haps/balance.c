#include "common/games/haps/balance.h"

#include <stdlib.h>

enum {
    TRIES_MAX = 2000, /* After this many combinations, the test gives up and passes. */
    FREE_WASTE = FIXED_ONE / 256,
    MODULUS = 6,
    TALLY = CARD_KINDS, /* The place in a vector that counts haps. */
    PLACES,
};

/* A count modulo 6 for each place: the odd ones, and those at 1 and at 2 modulo 3. */
typedef struct {
    uint64_t odd;
    uint64_t ones;
    uint64_t twos;
} vector_t;

/* What remains of one unit at each place, once the sums of the free vectors are taken out. */
typedef struct {
    vector_t units[PLACES];
} quotient_t;

typedef struct {
    vector_t vector;
    fixed_t waste;
    unsigned copies;
} waster_t;

typedef struct {
    unsigned count;
    unsigned tries;
    waster_t all[HAP_KINDS + CARD_KINDS]; /* The least wasteful first. */
} wasters_t;

static vector_t minus(vector_t first, vector_t second) {
    uint64_t differ = (first.ones | second.ones) ^ (first.twos | second.twos);
    return (vector_t){first.odd ^ second.odd, (first.twos | second.ones) ^ differ,
                      (first.ones | second.twos) ^ differ};
}

static vector_t negated(vector_t vector) {
    return (vector_t){vector.odd, vector.twos, vector.ones};
}

static vector_t plus_copies(vector_t total, vector_t vector, unsigned copies) {
    for (copies %= MODULUS; copies > 0; copies--) total = minus(total, negated(vector));
    return total;
}

static bool is_zero(vector_t vector) {
    return !(vector.odd | vector.ones | vector.twos);
}

static vector_t hap_vector(const quotient_t *quotient, const hap_t *hap) {
    vector_t sum = quotient->units[TALLY];
    for (int i = 0; i < 3; i++) sum = minus(sum, negated(quotient->units[hap->cards[i]]));
    return sum;
}

/* One step of Gaussian elimination, modulo 2 and modulo 3 at once. */
static void take_out(quotient_t *quotient, vector_t free) {
    if (is_zero(free)) return;
    uint64_t odd_lead = free.odd & -free.odd;
    uint64_t lead = (free.ones | free.twos) & -(free.ones | free.twos);
    vector_t thirds = {0, free.ones, free.twos};
    if (thirds.twos & lead) thirds = negated(thirds);
    for (vector_t *unit = quotient->units; unit < quotient->units + PLACES; unit++) {
        if (unit->odd & odd_lead) unit->odd ^= free.odd;
        if (unit->ones & lead) *unit = minus(*unit, thirds);
        if (unit->twos & lead) *unit = minus(*unit, negated(thirds));
    }
}

static void add_waster(wasters_t *wasters, waster_t waster, fixed_t margin) {
    if (waster.waste > margin || !waster.copies || is_zero(waster.vector)) return;
    for (waster_t *same = wasters->all; same < wasters->all + wasters->count; same++) {
        if (same->waste > waster.waste + FREE_WASTE) break;
        if (!is_zero(minus(same->vector, waster.vector)) || same->waste > waster.waste) continue;
        same->copies += waster.copies;
        return;
    }
    unsigned rank = wasters->count++;
    for (; rank > 0 && wasters->all[rank - 1].waste > waster.waste; rank--) {
        wasters->all[rank] = wasters->all[rank - 1];
    }
    wasters->all[rank] = waster;
}

static bool cancels(wasters_t *wasters, unsigned first, vector_t rest, fixed_t margin) {
    if (is_zero(rest) || ++wasters->tries > TRIES_MAX) return true;
    for (unsigned i = first; i < wasters->count && wasters->all[i].waste <= margin; i++) {
        const waster_t *waster = &wasters->all[i];
        vector_t after = rest;
        fixed_t left = margin - waster->waste;
        for (unsigned copies = 1; copies < MODULUS && copies <= waster->copies && left >= 0;
             copies++, left -= waster->waste) {
            after = minus(after, waster->vector);
            if (cancels(wasters, i + 1, after, left)) return true;
        }
    }
    return false;
}

bool haps_may_balance(const hand_t *hand, const haps_t *options, const haps_bound_t *bound,
                      unsigned wanted) {
    const hap_t *end = options->kinds + options->kind_count;
    quotient_t quotient;
    for (int place = 0; place < PLACES; place++) {
        quotient.units[place] = (vector_t){1ULL << place, 1ULL << place, 0};
    }
    for (int card = 0; card < CARD_KINDS; card++) {
        if (hand->count[card] && bound->prices[card] <= FREE_WASTE) {
            take_out(&quotient, quotient.units[card]);
        }
    }
    for (const hap_t *hap = options->kinds; hap < end; hap++) {
        if (llabs(hap_price(bound, hap) - FIXED_ONE) <= FREE_WASTE) {
            take_out(&quotient, hap_vector(&quotient, hap));
        }
    }
    fixed_t margin = bound->haps - (fixed_t)wanted * FIXED_ONE;
    wasters_t wasters;
    wasters.count = wasters.tries = 0;
    vector_t rest = plus_copies((vector_t){0}, quotient.units[TALLY], wanted);
    for (int card = 0; card < CARD_KINDS; card++) {
        rest = plus_copies(rest, quotient.units[card], hand->count[card]);
        add_waster(&wasters,
                   (waster_t){quotient.units[card], bound->prices[card], hand->count[card]},
                   margin);
    }
    for (const hap_t *hap = options->kinds; hap < end; hap++) {
        waster_t waster = {hap_vector(&quotient, hap), hap_price(bound, hap) - FIXED_ONE,
                           hap->copies};
        if (waster.waste <
            0) { /* A cheap hap counts as used in full, and leaving one out wastes. */
            waster = (waster_t){negated(waster.vector), -waster.waste, hap->copies};
            rest = plus_copies(rest, waster.vector, hap->copies);
        }
        add_waster(&wasters, waster, margin);
    }
    return margin >= 0 && cancels(&wasters, 0, rest, margin);
}
