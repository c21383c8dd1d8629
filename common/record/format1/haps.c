/* Format 1's choice of haps. Its logs do not say which haps were scored, so a replay has to repeat
 * the search that chose them, step for step and draw for draw.
 *
 * This is a frozen copy of common/games/haps, whose comments explain the method. It is here so that
 * the search there can change. Never edit it. */
#include "common/record/format1/haps.h"

#include <stdlib.h>
#include <string.h>

static unsigned total_of(const haps_t *haps) {
    unsigned total = 0;
    for (unsigned i = 0; i < haps->kind_count; i++) total += haps->kinds[i].copies;
    return total;
}

static inline void hap_put_back(hand_t *hand, const hap_t *hap) {
    for (int i = 0; i < 3; i++) hand->count[hap->cards[i]]++;
}

static inline bool hap_take(hand_t *hand, const hap_t *hap) {
    const card_t *cards = hap->cards;
    unsigned first_copies = 1 + (cards[0] == cards[1]) + (cards[0] == cards[2]);
    if (hand->count[cards[0]] < first_copies || !hand->count[cards[1]] || !hand->count[cards[2]]) {
        return false;
    }
    for (int i = 0; i < 3; i++) hand->count[cards[i]]--;
    return true;
}

enum { SMALL_HAND_MAX = 32 };

typedef int64_t fixed_t;
enum { FIXED_ONE = 1 << 20 };

typedef struct {
    fixed_t haps;
    fixed_t prices[CARD_KINDS];
    fixed_t copies[HAP_KINDS];
} haps_bound_t;

static inline fixed_t hap_price(const haps_bound_t *bound, const hap_t *hap) {
    return bound->prices[hap->cards[0]] + bound->prices[hap->cards[1]] +
           bound->prices[hap->cards[2]];
}

enum { SHAPE_GROUPS = 4 };

enum {
    PIVOTS_MAX = 400,
    BLENDED_MARGIN_SIXTHS = 10,
    NEGLIGIBLE = FIXED_ONE / 256,
    FACTOR_MAX = FIXED_ONE * 128,
    VARIABLES_MAX = HAP_KINDS + CARD_KINDS,
};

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

static fixed_t gain_of(const simplex_t *simplex, unsigned variable) {
    unsigned haps = simplex->options->kind_count;
    if (variable >= haps) return -simplex->bound->prices[simplex->card_of[variable - haps]];
    return FIXED_ONE - hap_price(simplex->bound, &simplex->options->kinds[variable]);
}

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

static void haps_bound(const hand_t *hand, const haps_t *options, haps_bound_t *bound) {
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

static void haps_bound_evenly(const hand_t *hand, const haps_t *options, haps_bound_t *bound) {
    for (int card = 0; card < CARD_KINDS; card++) bound->prices[card] = FIXED_ONE / 3 + 1;
    add_up(hand, options, bound);
}

static bool haps_bound_blend(const hand_t *hand, const haps_t *options, unsigned wanted,
                             haps_bound_t *bound) {

    static const uint8_t lists[][4] = {{2, 2, 2, 2}, {4, 3, 2, 0}, {2, 3, 4, 0}};
    bool is_usable[CARD_KINDS] = {0};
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

static unsigned haps_bound_by_groups(const unsigned held[SHAPE_GROUPS]) {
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

static unsigned haps_bound_by_shapes(const hand_t *hand) {
    unsigned held[SHAPE_GROUPS] = {0};
    for (int card = 0; card < CARD_KINDS; card++) held[card / 9] += hand->count[card];
    return haps_bound_by_groups(held);
}

enum {
    TRIES_MAX = 2000,
    FREE_WASTE = FIXED_ONE / 256,
    MODULUS = 6,
    TALLY = CARD_KINDS,
    PLACES,
};

typedef struct {
    uint64_t odd;
    uint64_t ones;
    uint64_t twos;
} vector_t;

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
    waster_t all[HAP_KINDS + CARD_KINDS];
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

static bool haps_may_balance(const hand_t *hand, const haps_t *options, const haps_bound_t *bound,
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
        if (waster.waste < 0) {
            waster = (waster_t){negated(waster.vector), -waster.waste, hap->copies};
            rest = plus_copies(rest, waster.vector, hap->copies);
        }
        add_waster(&wasters, waster, margin);
    }
    return margin >= 0 && cancels(&wasters, 0, rest, margin);
}

enum {
    SMALL_PATIENCE = 300,
    LARGE_PATIENCE = 1500,
    TEST_COST = 60,

    UNTESTED_SIZE_MAX = 30,
    SMALL_HAPS_MAX = 10,
    LISTED_LEFTOVERS_MAX = 2,
    CHOICES_MAX = 40,
};

typedef struct {
    hand_t hand;
    haps_t *haps;
    bool banned[HAP_KINDS];
    uint16_t bans[HAP_KINDS];
    unsigned ban_count;
    uint16_t live[HAP_KINDS];
    unsigned live_count;
    int64_t patience;

    haps_t open;
    uint16_t index_of[HAP_KINDS];
    haps_bound_t bound;
} search_t;

typedef struct {
    unsigned count;
    uint16_t options[CHOICES_MAX];
} choices_t;

typedef enum { REACHED, OUT_OF_REACH, UNDECIDED } outcome_t;

static bool is_mixed(const hap_t *hap) {
    return hap->cards[0] != hap->cards[2];
}

static unsigned uneven(const hand_t *hand, card_t card) {
    return card_is_marked(card) ? hand->count[card] : hand->count[card] % 3U;
}

static unsigned haps_of_equals(const hand_t *hand) {
    unsigned count = 0;
    for (int face = 0; face < FACE_COUNT; face++) count += hand->count[face] / 3U;
    return count;
}

static unsigned copies_open(const hand_t *hand, const hap_t *hap) {
    const card_t *cards = hap->cards;
    unsigned copies = hand->count[cards[0]];
    if (cards[0] == cards[1]) copies = is_mixed(hap) ? copies / 2 : copies / 3;
    if (copies > hand->count[cards[1]]) copies = hand->count[cards[1]];
    return copies < hand->count[cards[2]] ? copies : hand->count[cards[2]];
}

static void list_open(search_t *search) {
    haps_t *open = &search->open;
    unsigned count = 0;
    for (unsigned i = 0; i < search->live_count; i++) {
        uint16_t option = search->live[i];
        hap_t hap = search->haps->kinds[option];
        hap.copies = copies_open(&search->hand, &hap);
        search->live[i] = search->live[count];
        search->live[count] = search->index_of[count] = option;
        open->kinds[count] = hap;
        count += (hap.copies != 0) & !search->banned[option];
    }
    open->kind_count = search->live_count = count;
}

static void ban(search_t *search, unsigned option) {
    search->banned[option] = true;
    search->bans[search->ban_count++] = option;
}

static void ban_with_twin(search_t *search, unsigned option) {
    ban(search, option);
    const card_t *cards = search->haps->kinds[option].cards;
    if (!card_is_marked(cards[2]) || cards[0] == cards[1]) return;
    for (const uint16_t *live = search->live; live < search->live + search->live_count; live++) {
        const card_t *other = search->haps->kinds[*live].cards;
        bool shares_pair = (other[0] == cards[0] || other[1] == cards[0]) &&
                           (other[1] == cards[1] || other[2] == cards[1]);
        shares_pair &= !card_is_marked(other[2]);
        if (shares_pair && !search->banned[*live]) ban(search, *live);
    }
}

static void lift_bans(search_t *search, unsigned kept) {
    while (search->ban_count > kept) search->banned[search->bans[--search->ban_count]] = false;
}

static void ban_wasteful(search_t *search, fixed_t margin) {
    haps_t *open = &search->open;
    unsigned kept = 0;
    for (unsigned i = 0; i < open->kind_count; i++) {
        if (is_mixed(&open->kinds[i]) &&
            hap_price(&search->bound, &open->kinds[i]) - FIXED_ONE > margin) {
            ban(search, search->index_of[i]);
            continue;
        }
        search->index_of[kept] = search->index_of[i];
        search->bound.copies[kept] = search->bound.copies[i];
        open->kinds[kept++] = open->kinds[i];
    }
    open->kind_count = kept;
}

static card_t choose_kind(const search_t *search, unsigned spare) {
    unsigned counts[CARD_KINDS] = {0};
    for (unsigned i = 0; i < search->open.kind_count; i++) {
        const hap_t *hap = &search->open.kinds[i];
        for (int place = 0; is_mixed(hap) && place < 3; place++) counts[hap->cards[place]]++;
    }
    card_t best = CARD_NONE;
    unsigned stranded = 0;
    for (int card = 0; card < CARD_KINDS; card++) {
        if (!counts[card]) stranded += uneven(&search->hand, card);
        if (!counts[card] || !uneven(&search->hand, card)) continue;
        if (best == CARD_NONE || counts[card] < counts[best]) best = card;
    }
    return stranded > spare ? CARD_NONE : best;
}

static void list_choices(const search_t *search, card_t card, choices_t *choices) {
    fixed_t promises[CHOICES_MAX];
    for (unsigned i = 0; i < search->open.kind_count; i++) {
        const hap_t *hap = &search->open.kinds[i];
        if (!is_mixed(hap) || !memchr(hap->cards, card, 3)) continue;
        fixed_t promise = search->bound.copies[i] < FIXED_ONE ? search->bound.copies[i] : FIXED_ONE;
        if (card_is_marked(hap->cards[2])) promise += FIXED_ONE / 2;
        for (int place = 0; place < 3; place++) {
            if (uneven(&search->hand, hap->cards[place])) promise += FIXED_ONE;
        }
        unsigned rank = choices->count++;
        for (; rank > 0 && promises[rank - 1] < promise; rank--) {
            promises[rank] = promises[rank - 1];
            choices->options[rank] = choices->options[rank - 1];
        }
        promises[rank] = promise;
        choices->options[rank] = search->index_of[i];
    }
}

static bool passes_tests(search_t *search, unsigned wanted) {
    haps_bound(&search->hand, &search->open, &search->bound);
    fixed_t margin = search->bound.haps - (fixed_t)wanted * FIXED_ONE;
    if (margin < 0) return false;
    ban_wasteful(search, margin);
    if (!haps_may_balance(&search->hand, &search->open, &search->bound, wanted)) return false;
    return !haps_bound_blend(&search->hand, &search->open, wanted, &search->bound) ||
           haps_may_balance(&search->hand, &search->open, &search->bound, wanted);
}

static bool find_choices(search_t *search, unsigned wanted, choices_t *choices) {
    if (search->patience <= 0 || haps_bound_by_shapes(&search->hand) < wanted) return false;
    unsigned size = hand_size(&search->hand);
    unsigned spare = size - 3 * wanted;
    bool is_small = size + spare <= UNTESTED_SIZE_MAX;
    search->patience -= is_small ? 1 : TEST_COST;
    list_open(search);
    if (is_small) {
        memset(search->bound.copies, 0, search->open.kind_count * sizeof(fixed_t));
    } else if (!passes_tests(search, wanted)) {
        return false;
    }
    card_t card = choose_kind(search, spare);
    choices->count = 0;
    if (card != CARD_NONE) list_choices(search, card, choices);
    return choices->count > 0;
}

static bool reach(search_t *search, unsigned wanted) {
    if (haps_of_equals(&search->hand) >= wanted) return true;
    unsigned bans_before = search->ban_count;
    unsigned live_before = search->live_count;
    choices_t choices;
    while (find_choices(search, wanted, &choices)) {
        for (unsigned i = 0; i < choices.count; i++) {
            if (search->banned[choices.options[i]]) continue;
            hap_t *hap = &search->haps->kinds[choices.options[i]];
            hap_take(&search->hand, hap);
            hap->copies++;
            if (reach(search, wanted - 1)) return true;
            hap->copies--;
            hap_put_back(&search->hand, hap);
            ban_with_twin(search, choices.options[i]);
        }
    }
    lift_bans(search, bans_before);
    search->live_count = live_before;
    return false;
}

static void haps_shuffle(haps_t *haps, random_t *random) {
    for (unsigned count = haps->kind_count; count > 1; count--) {
        unsigned other = random_below(random, count);
        hap_t hap = haps->kinds[count - 1];
        haps->kinds[count - 1] = haps->kinds[other];
        haps->kinds[other] = hap;
    }
}

static bool reach_from_bound(search_t *search, unsigned wanted, random_t *random) {
    hand_t before = search->hand;
    hap_t *kinds = search->haps->kinds;
    for (unsigned i = 0; i < search->open.kind_count; i++) {
        hap_t *hap = &kinds[search->index_of[i]];
        fixed_t copies = is_mixed(hap) ? search->bound.copies[i] / FIXED_ONE : 0;
        if (copies > 0) copies -= random_below(random, 2);
        for (; copies > 0 && wanted > 0 && copies_open(&search->hand, hap); copies--, wanted--) {
            hap_take(&search->hand, hap);
            hap->copies++;
        }
    }
    if (reach(search, wanted)) return true;
    for (unsigned i = 0; i < search->haps->kind_count; i++) kinds[i].copies = 0;
    search->hand = before;
    return false;
}

static void reopen(search_t *search) {
    search->live_count = search->haps->kind_count;
    for (unsigned i = 0; i < search->live_count; i++) search->live[i] = i;
    list_open(search);
}

static bool restart(search_t *search, unsigned wanted, random_t *random) {
    haps_shuffle(search->haps, random);
    reopen(search);
    bool passes = passes_tests(search, wanted);
    lift_bans(search, 0);
    return passes;
}

static outcome_t attempt(search_t *search, unsigned wanted, int64_t patience, random_t *random) {
    for (int64_t spent = 0; wanted > SMALL_HAPS_MAX && spent < patience; spent += LARGE_PATIENCE) {
        if (!restart(search, wanted, random)) return OUT_OF_REACH;
        search->patience = LARGE_PATIENCE;
        if (reach_from_bound(search, wanted, random)) return REACHED;
    }
    if (!restart(search, wanted, random)) return OUT_OF_REACH;
    search->patience = patience;
    if (reach(search, wanted)) return REACHED;
    return search->patience > 0 ? OUT_OF_REACH : UNDECIDED;
}

static outcome_t attempt_by_leftovers(search_t *search, unsigned wanted, card_t first,
                                      int64_t patience, random_t *random) {
    if (hand_size(&search->hand) == 3 * wanted) {
        if (hand_sum(&search->hand) != 0) return OUT_OF_REACH;
        reopen(search);
        haps_bound_evenly(&search->hand, &search->open, &search->bound);
        bool balances = haps_may_balance(&search->hand, &search->open, &search->bound, wanted);
        return balances ? attempt(search, wanted, patience, random) : OUT_OF_REACH;
    }
    outcome_t overall = OUT_OF_REACH;
    for (int card = first; card < CARD_KINDS; card++) {
        if (!search->hand.count[card]) continue;
        search->hand.count[card]--;
        outcome_t outcome = attempt_by_leftovers(search, wanted, card, patience, random);
        search->hand.count[card]++;
        if (outcome == REACHED) return outcome;
        if (outcome == UNDECIDED) overall = outcome;
    }
    return overall;
}

static bool reach_patiently(search_t *search, unsigned wanted, random_t *random) {
    bool is_large = wanted > SMALL_HAPS_MAX;
    unsigned spare = hand_size(&search->hand) - 3 * wanted;
    outcome_t outcome = UNDECIDED;
    for (int64_t patience = is_large ? LARGE_PATIENCE : SMALL_PATIENCE; outcome == UNDECIDED;
         patience *= is_large ? 2 : 6) {
        outcome = attempt(search, wanted, patience, random);
        if (outcome == UNDECIDED && spare > 0 && spare <= LISTED_LEFTOVERS_MAX) {
            outcome = attempt_by_leftovers(search, wanted, 0, patience, random);
        }
    }
    return outcome == REACHED;
}

static void haps_search(const hand_t *hand, random_t *random, haps_t *haps) {
    search_t search = {.hand = *hand, .haps = haps};
    unsigned wanted = haps_bound_by_shapes(hand);
    while (!reach_patiently(&search, wanted, random)) {
        reopen(&search);
        haps_bound(hand, &search.open, &search.bound);
        fixed_t ceiling = search.bound.haps / FIXED_ONE;
        wanted = ceiling < wanted ? ceiling : wanted - 1;
    }
    for (hap_t *hap = haps->kinds; hap < haps->kinds + haps->kind_count; hap++) {
        if (!is_mixed(hap)) hap->copies = search.hand.count[hap->cards[0]] / 3;
    }
}

enum {
    MEMO_BITS = 11,
    COUNTER_BITS = 5,

    MARKED_CHOICE_SPARE_MAX = 2,
};

typedef uint32_t bits_t;

typedef struct {
    bits_t needs;
    uint32_t index;
} option_t;

typedef struct {
    unsigned count;
    option_t all[HAP_KINDS];
} options_t;

typedef struct {
    bits_t cards;
    uint8_t wanted;
    uint8_t spare;
    card_t sum;
    unsigned held[SHAPE_GROUPS];
} rest_t;

typedef struct {
    bits_t cards;
    uint32_t spare;
} tried_t;

typedef struct {
    haps_t *haps;
    bits_t runs[CARD_KINDS];
    bits_t twins[CARD_KINDS];
    bits_t firsts;
    bits_t marked;
    card_t card_at[SMALL_HAND_MAX];
    tried_t tried[1 << MEMO_BITS];
} small_search_t;

static unsigned highest(bits_t bits) {
    return 31 - __builtin_clz(bits);
}

static card_t small_negated(card_t face) {
    return face_third(face, 0);
}

static void take(const small_search_t *search, rest_t *rest, card_t card) {
    rest->cards ^= 1U << highest(rest->cards & search->runs[card]);
    rest->held[card / 9]--;
}

static bool leave_all(const small_search_t *search, rest_t *rest, bits_t cards) {
    for (cards &= rest->cards; cards; cards &= cards - 1) {
        if (rest->spare == 0) return false;
        card_t card = search->card_at[__builtin_ctz(cards)];
        take(search, rest, card);
        rest->spare--;
        rest->sum = face_third(small_negated(rest->sum), card_face(card));
    }
    return true;
}

static bool settle_sum(const small_search_t *search, rest_t *rest) {
    if (rest->spare != 1) return rest->spare > 1 || rest->sum == 0;
    bits_t fitting = rest->cards & (search->runs[rest->sum] | search->twins[rest->sum]);
    return fitting && leave_all(search, rest, 1U << highest(fitting));
}

static bool is_new(small_search_t *search, const rest_t *rest) {
    tried_t *tried = &search->tried[rest->cards * 0x9e3779b1U >> (32 - MEMO_BITS)];
    if (tried->cards == rest->cards && tried->spare >= rest->spare) return false;
    *tried = (tried_t){rest->cards, rest->spare};
    return true;
}

static void keep_open(const options_t *options, bits_t cards, options_t *open) {
    unsigned count = 0;
    for (unsigned i = 0; i < options->count; i++) {
        open->all[count] = options->all[i];
        count += !(options->all[i].needs & ~cards);
    }
    open->count = count;
}

static bits_t count_options(const options_t *open, bits_t digits[COUNTER_BITS]) {
    bits_t used = 0;
    for (unsigned i = 0; i < open->count; i++) {
        bits_t carry = open->all[i].needs;
        used |= carry;
        for (int digit = 0; digit < COUNTER_BITS - 1; digit++) {
            digits[digit] ^= carry;
            carry &= ~digits[digit];
        }
        digits[COUNTER_BITS - 1] |= carry;
    }
    return used;
}

static card_t kind_with_fewest(const small_search_t *search, bits_t kinds, const bits_t *digits) {
    for (int digit = COUNTER_BITS - 1; digit >= 0; digit--) {
        if (kinds & ~digits[digit]) kinds &= ~digits[digit];
    }
    return search->card_at[highest(kinds)];
}

static bool wastes_plain(const small_search_t *search, bits_t cards, const hap_t *hap,
                         card_t card) {
    bits_t twins = 0;
    for (int i = 0; i < 3; i++) twins |= search->twins[hap->cards[i]];
    return !card_is_marked(hap->cards[2]) && (cards & twins & ~search->twins[card]);
}

static bool small_reach(small_search_t *search, rest_t rest, const options_t *options);

static bool reach_using(small_search_t *search, const rest_t *rest, card_t card, options_t *open) {
    for (unsigned i = open->count; i-- > 0;) {
        if (!(open->all[i].needs & search->runs[card])) continue;
        hap_t *hap = &search->haps->kinds[open->all[i].index];
        if (wastes_plain(search, rest->cards, hap, card)) continue;
        rest_t next = *rest;
        for (int place = 0; place < 3; place++) take(search, &next, hap->cards[place]);
        next.wanted--;
        if (small_reach(search, next, open)) {
            hap->copies++;
            return true;
        }
        open->all[i] = open->all[--open->count];
    }
    return false;
}

static bool small_reach(small_search_t *search, rest_t rest, const options_t *options) {
    if (rest.wanted == 0) return true;
    if (!settle_sum(search, &rest) || !is_new(search, &rest)) return false;
    if (haps_bound_by_groups(rest.held) < rest.wanted) return false;
    options_t open;
    keep_open(options, rest.cards, &open);
    bits_t digits[COUNTER_BITS] = {0};
    bits_t kinds = rest.cards & search->firsts;
    bits_t left = 0;
    for (bits_t idle = kinds & ~count_options(&open, digits); idle; idle &= idle - 1) {
        left |= search->runs[search->card_at[__builtin_ctz(idle)]];
    }
    if (!left) {
        if (rest.spare > MARKED_CHOICE_SPARE_MAX) kinds &= ~search->marked;
        card_t card = kind_with_fewest(search, kinds, digits);
        if (reach_using(search, &rest, card, &open)) return true;
        left = search->runs[card] | search->twins[card];
    }
    return leave_all(search, &rest, left) && small_reach(search, rest, &open);
}

static rest_t lay_out(small_search_t *search, const hand_t *hand) {
    rest_t rest = {.sum = hand_sum(hand)};
    unsigned place = 0;
    for (int card = 0; card < CARD_KINDS; card++) {
        bits_t run = 0;
        for (unsigned copy = 0; copy < hand->count[card]; copy++) {
            run |= 1U << place;
            search->card_at[place++] = card;
        }
        search->runs[card] = run;
        search->firsts |= run & -run;
        if (card_is_marked(card)) search->marked |= search->twins[card_face(card)] = run;
        rest.cards |= run;
        rest.held[card / 9] += hand->count[card];
    }
    return rest;
}

static bits_t needs_of(const small_search_t *search, const hap_t *hap) {
    bits_t needs = 0;
    for (int i = 0; i < 3; i++) {
        bits_t copies = search->runs[hap->cards[i]] & ~needs;
        needs |= copies & -copies;
    }
    return needs;
}

static void haps_search_small(const hand_t *hand, haps_t *haps) {
    small_search_t search = {.haps = haps};
    rest_t rest = lay_out(&search, hand);
    options_t options = {.count = haps->kind_count};
    for (unsigned i = 0; i < options.count; i++) {
        options.all[i] = (option_t){needs_of(&search, &haps->kinds[i]), i};
    }
    rest.wanted = haps_bound_by_groups(rest.held);
    rest.spare = hand_size(hand) - 3 * rest.wanted;
    while (!small_reach(&search, rest, &options)) {
        rest.wanted--;
        rest.spare += 3;
    }
}

enum { LISTING_STEPS_MAX = 1500, LISTING_KINDS_MAX = 24 };

enum { STIRS = 24, STIRRED_HAPS = 3, STIRRED_CARDS = 4 };

typedef struct {
    hand_t hand;
    const haps_t *options;
    random_t *random;
    unsigned steps;
    unsigned best;
    unsigned ties;
    uint16_t copies[LISTING_KINDS_MAX];
    uint16_t chosen[LISTING_KINDS_MAX];
} listing_t;

static unsigned cards_held(const hand_t *hand, card_t held[CARD_KINDS]) {
    unsigned count = 0;
    for (int card = 0; card < CARD_KINDS; card++) {
        held[count] = card;
        count += hand->count[card] != 0;
    }
    return count;
}

static void find_options(const hand_t *hand, haps_t *options) {
    card_t held[CARD_KINDS];
    unsigned count = cards_held(hand, held);
    options->kind_count = 0;
    for (unsigned i = 0; i < count; i++) {
        card_t first = held[i];
        for (unsigned j = i + (hand->count[first] < 2); j < count; j++) {
            card_t second = held[j];
            if (card_is_marked(second)) break;
            card_t third = face_third(first, second);
            if (third >= second && hand->count[third] >= (first == second ? 3 : 1)) {
                options->kinds[options->kind_count++] = (hap_t){{first, second, third}};
            }
            if (card_is_square(third) && hand->count[card_squared(third)]) {
                options->kinds[options->kind_count++] =
                    (hap_t){{first, second, card_squared(third)}};
            }
        }
    }
}

static void consider(listing_t *listing, unsigned size) {
    if (size < listing->best) return;
    listing->ties = size > listing->best ? 1 : listing->ties + 1;
    listing->best = size;
    if (!listing->random || random_below(listing->random, listing->ties) != 0) return;
    for (unsigned i = 0; i < listing->options->kind_count; i++) {
        listing->chosen[i] = listing->copies[i];
    }
}

static void list_sets(listing_t *listing, unsigned first, unsigned size) {
    consider(listing, size);
    for (unsigned i = first; i < listing->options->kind_count; i++) {
        if (++listing->steps > LISTING_STEPS_MAX) return;
        const hap_t *hap = &listing->options->kinds[i];
        if (!hap_take(&listing->hand, hap)) continue;
        listing->copies[i]++;
        list_sets(listing, i, size + 1);
        listing->copies[i]--;
        hap_put_back(&listing->hand, hap);
    }
}

static bool choose_by_listing(const hand_t *hand, random_t *random, haps_t *haps, unsigned *size) {
    if (haps->kind_count > LISTING_KINDS_MAX) return false;
    listing_t listing = {.hand = *hand, .options = haps, .random = random};
    list_sets(&listing, 0, 0);
    if (listing.steps > LISTING_STEPS_MAX) return false;
    for (unsigned i = 0; i < haps->kind_count; i++) haps->kinds[i].copies = listing.chosen[i];
    *size = listing.best;
    return true;
}

static void choose_by_search(const hand_t *hand, random_t *random, haps_t *haps) {
    if (hand_size(hand) > SMALL_HAND_MAX) {
        haps_search(hand, random, haps);
        return;
    }
    haps_shuffle(haps, random);
    haps_search_small(hand, haps);
}

static void drop_unused(haps_t *haps) {
    unsigned used = 0;
    for (unsigned i = 0; i < haps->kind_count; i++) {
        if (haps->kinds[i].copies) haps->kinds[used++] = haps->kinds[i];
    }
    haps->kind_count = used;
}

static void add_copies(haps_t *haps, const hap_t *hap) {
    hap_t *same = haps->kinds;
    while (memcmp(same->cards, hap->cards, sizeof hap->cards) != 0) same++;
    same->copies += hap->copies;
}

static void stir(const hand_t *hand, random_t *random, haps_t *haps) {
    hand_t left = *hand;
    for (const hap_t *hap = haps->kinds; hap < haps->kinds + haps->kind_count; hap++) {
        for (int i = 0; i < 3; i++) left.count[hap->cards[i]] -= hap->copies;
    }
    hand_t loose = {0};
    for (unsigned i = 0, size = hand_size(&left); i < STIRRED_CARDS && size > 0; i++, size--) {
        card_t card = 0;
        for (unsigned rest = random_below(random, size); rest >= left.count[card];) {
            rest -= left.count[card++];
        }
        left.count[card]--;
        loose.count[card]++;
    }
    haps_t stirred = *haps;
    for (unsigned i = 0, total = total_of(haps); i < STIRRED_HAPS && total > 0; i++, total--) {
        hap_t *hap = stirred.kinds;
        for (unsigned rest = random_below(random, total); rest >= hap->copies;)
            rest -= hap++->copies;
        hap->copies--;
        hap_put_back(&loose, hap);
    }
    haps_t formed;
    find_options(&loose, &formed);
    unsigned size;
    if (!choose_by_listing(&loose, random, &formed, &size)) return;
    for (unsigned i = 0; i < formed.kind_count; i++) add_copies(&stirred, &formed.kinds[i]);
    *haps = stirred;
}

void format1_haps_choose(const hand_t *hand, random_t *random, haps_t *haps) {
    find_options(hand, haps);
    unsigned size;
    if (haps->kind_count > 0 && !choose_by_listing(hand, random, haps, &size)) {
        choose_by_search(hand, random, haps);
        for (int i = 0; i < STIRS; i++) stir(hand, random, haps);
    }
    drop_unused(haps);
}
