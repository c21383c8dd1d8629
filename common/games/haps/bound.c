#include "common/games/haps/bound.h"

#include <stdlib.h>
#include <string.h>

enum {
    PIVOTS_MAX = 400,
    BLENDED_MARGIN_SIXTHS = 10,
    NEGLIGIBLE = FIXED_ONE / 256,
    FACTOR_MAX = FIXED_ONE * 128, /* Beyond this a product could overflow, and the method stops. */
    VARIABLES_MAX = HAP_KINDS + CARD_KINDS,
};

/* The variables are the copies of each option, then the cards left over of each kind. There is a
 * row for each kind in the hand. */
typedef struct {
    const haps_t *options;
    haps_bound_t *bound;
    unsigned rows;
    card_t card_of[CARD_KINDS];
    uint8_t row_of[CARD_KINDS];
    uint16_t basis[CARD_KINDS];
    bool in_basis[VARIABLES_MAX];
    fixed_t values[VARIABLES_MAX];
    fixed_t inverse[CARD_KINDS][CARD_KINDS];
} simplex_t;

static fixed_t times(fixed_t first, fixed_t second) {
    return first * second / FIXED_ONE;
}

static fixed_t limit_of(const simplex_t *simplex, unsigned variable) {
    bool is_hap = variable < simplex->options->kind_count;
    return (fixed_t)(is_hap ? simplex->options->kinds[variable].copies : UINT16_MAX) * FIXED_ONE;
}

/* What one more of the variable adds to the total. */
static fixed_t gain_of(const simplex_t *simplex, unsigned variable) {
    unsigned haps = simplex->options->kind_count;
    if (variable >= haps) return -simplex->bound->prices[simplex->card_of[variable - haps]];
    return FIXED_ONE - hap_price(simplex->bound, &simplex->options->kinds[variable]);
}

/* The variable whose move off its bound gains most, or -1. */
static int choose_entering(const simplex_t *simplex) {
    int best = -1;
    fixed_t most = NEGLIGIBLE;
    for (unsigned variable = 0; variable < simplex->options->kind_count + simplex->rows;
         variable++) {
        if (simplex->in_basis[variable]) continue;
        fixed_t gain = gain_of(simplex, variable);
        if (simplex->values[variable] > 0) gain = -gain;
        if (gain <= most) continue;
        most = gain;
        best = (int)variable;
    }
    return most <= FACTOR_MAX ? best : -1;
}

/* How fast each basic variable falls as this one rises. */
static bool find_rates(const simplex_t *simplex, unsigned variable, fixed_t rates[CARD_KINDS]) {
    unsigned haps = simplex->options->kind_count;
    for (unsigned row = 0; row < simplex->rows; row++) {
        const fixed_t *entries = simplex->inverse[row];
        rates[row] = variable >= haps ? entries[variable - haps] : 0;
        for (int i = 0; variable < haps && i < 3; i++) {
            rates[row] += entries[simplex->row_of[simplex->options->kinds[variable].cards[i]]];
        }
        if (llabs(rates[row]) > FACTOR_MAX) return false;
    }
    return true;
}

static bool pivot(simplex_t *simplex, unsigned variable, unsigned leaving, const fixed_t *rates) {
    fixed_t gain = gain_of(simplex, variable);
    fixed_t *pivot_row = simplex->inverse[leaving];
    for (unsigned column = 0; column < simplex->rows; column++) {
        if (!pivot_row[column]) continue;
        pivot_row[column] = pivot_row[column] * FIXED_ONE / rates[leaving];
        if (llabs(pivot_row[column]) > FACTOR_MAX) return false;
        simplex->bound->prices[simplex->card_of[column]] += times(gain, pivot_row[column]);
        for (unsigned row = 0; row < simplex->rows; row++) {
            if (row != leaving)
                simplex->inverse[row][column] -= times(rates[row], pivot_row[column]);
        }
    }
    simplex->in_basis[simplex->basis[leaving]] = false;
    simplex->in_basis[variable] = true;
    simplex->basis[leaving] = variable;
    return true;
}

/* Moves a variable until it, or a basic one, meets a bound. */
static bool improve(simplex_t *simplex, unsigned variable) {
    fixed_t rates[CARD_KINDS];
    if (!find_rates(simplex, variable, rates)) return false;
    int sign = simplex->values[variable] > 0 ? -1 : 1;
    fixed_t step = limit_of(simplex, variable);
    int leaving = -1;
    for (unsigned row = 0; row < simplex->rows; row++) {
        fixed_t speed = llabs(rates[row]);
        if (speed < NEGLIGIBLE) continue;
        unsigned basic = simplex->basis[row];
        fixed_t room = simplex->values[basic];
        if (sign * rates[row] < 0) room = limit_of(simplex, basic) - room;
        fixed_t reach = room > 0 ? room * FIXED_ONE / speed : 0;
        if (reach >= step) continue;
        step = reach;
        leaving = (int)row;
    }
    simplex->values[variable] += sign * step;
    for (unsigned row = 0; row < simplex->rows; row++) {
        simplex->values[simplex->basis[row]] -= times(sign * step, rates[row]);
    }
    if (leaving < 0) return true;
    unsigned basic = simplex->basis[leaving];
    simplex->values[basic] = sign * rates[leaving] > 0 ? 0 : limit_of(simplex, basic);
    return pivot(simplex, variable, leaving, rates);
}

static void start(simplex_t *simplex, const hand_t *hand) {
    for (int card = 0; card < CARD_KINDS; card++) {
        if (!hand->count[card]) continue;
        unsigned row = simplex->rows++;
        unsigned variable = simplex->options->kind_count + row;
        simplex->card_of[row] = card;
        simplex->row_of[card] = row;
        simplex->basis[row] = variable;
        simplex->in_basis[variable] = true;
        simplex->values[variable] = (fixed_t)hand->count[card] * FIXED_ONE;
        simplex->inverse[row][row] = FIXED_ONE;
    }
}

static void add_up(const hand_t *hand, const haps_t *options, haps_bound_t *bound) {
    bound->haps = 0;
    for (int card = 0; card < CARD_KINDS; card++) {
        if (bound->prices[card] < 0) bound->prices[card] = 0;
        bound->haps += bound->prices[card] * hand->count[card];
    }
    for (const hap_t *hap = options->kinds; hap < options->kinds + options->kind_count; hap++) {
        fixed_t gain = FIXED_ONE - hap_price(bound, hap);
        if (gain > 0) bound->haps += gain * hap->copies;
    }
}

void haps_bound(const hand_t *hand, const haps_t *options, haps_bound_t *bound) {
    memset(bound->prices, 0, sizeof bound->prices);
    simplex_t simplex = {options, bound};
    start(&simplex, hand);
    for (int pivots = 0; pivots < PIVOTS_MAX; pivots++) {
        int variable = choose_entering(&simplex);
        if (variable < 0 || !improve(&simplex, variable)) break;
    }
    add_up(hand, options, bound);
    memcpy(bound->copies, simplex.values, options->kind_count * sizeof(fixed_t));
}

void haps_bound_evenly(const hand_t *hand, const haps_t *options, haps_bound_t *bound) {
    for (int card = 0; card < CARD_KINDS; card++) bound->prices[card] = FIXED_ONE / 3 + 1;
    add_up(hand, options, bound);
}

bool haps_bound_blend(const hand_t *hand, const haps_t *options, unsigned wanted,
                      haps_bound_t *bound) {
    /* In sixths, for triangles, squares, circles and marked squares. No hap costs under 1. */
    static const uint8_t lists[][4] = {{2, 2, 2, 2}, {4, 3, 2, 0}, {2, 3, 4, 0}};
    bool is_usable[CARD_KINDS] = {0}; /* The other kinds need no price. */
    for (const hap_t *hap = options->kinds; hap < options->kinds + options->kind_count; hap++) {
        for (int i = 0; i < 3; i++) is_usable[hap->cards[i]] = true;
    }
    unsigned blended = 1;
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        unsigned sixths = 0;
        for (int card = 0; card < CARD_KINDS; card++) {
            sixths += is_usable[card] * lists[i][card / 9] * hand->count[card];
        }
        if (sixths > 6 * wanted + BLENDED_MARGIN_SIXTHS) continue;
        for (int card = 0; card < CARD_KINDS; card++) {
            bound->prices[card] += is_usable[card] * lists[i][card / 9] * FIXED_ONE / 6;
        }
        blended++;
    }
    if (blended == 1) return false;
    for (int card = 0; card < CARD_KINDS; card++) bound->prices[card] /= blended;
    add_up(hand, options, bound);
    return true;
}

unsigned haps_bound_by_shapes(const hand_t *hand) {
    unsigned held[SHAPE_GROUPS] = {0};
    for (int card = 0; card < CARD_KINDS; card++) held[card / 9] += hand->count[card];
    return haps_bound_by_groups(held);
}

unsigned haps_bound_by_groups(const unsigned held[SHAPE_GROUPS]) {
    enum { TRIANGLES, SQUARES, CIRCLES, MARKED };
    unsigned squares = held[SQUARES] + held[MARKED];
    unsigned most = 0;
    for (unsigned across = 0;
         across <= held[TRIANGLES] && across <= held[CIRCLES] && across <= squares; across++) {
        unsigned of_squares = (squares - across) / 3;
        if (of_squares > held[SQUARES] / 2) of_squares = held[SQUARES] / 2;
        unsigned haps =
            across + (held[TRIANGLES] - across) / 3 + (held[CIRCLES] - across) / 3 + of_squares;
        if (haps > most) most = haps;
    }
    return most;
}
