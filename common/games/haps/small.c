/* Depth first, on the kind with the fewest haps: one of them is used, or all its copies are left
 * over. A plain square can stand in for a marked one anywhere, so it is best to use the marked one
 * first and to keep the plain one. */
#include "common/games/haps/small.h"

#include "common/games/haps/bound.h"

enum {
    MEMO_BITS = 11,
    COUNTER_BITS = 5,
    /* With more to spare, deciding on a marked card rules out too little. */
    MARKED_CHOICE_SPARE_MAX = 2,
};

/* Each kind has a run of bits, and the copies still held are the lowest of them. */
typedef uint32_t bits_t;

typedef struct {
    bits_t needs;
    uint32_t index;
} option_t;

typedef struct {
    unsigned count;
    option_t all[HAP_KINDS];
} options_t;

/* What is still to place: three cards for each hap wanted, and `spare` more. */
typedef struct {
    bits_t cards;
    uint8_t wanted;
    uint8_t spare;
    card_t sum; /* As hand_sum(), and so also that of the leftovers. */
    unsigned held[SHAPE_GROUPS];
} rest_t;

typedef struct {
    bits_t cards;
    uint32_t spare;
} tried_t;

typedef struct {
    haps_t *haps;
    bits_t runs[CARD_KINDS];
    bits_t twins[CARD_KINDS]; /* For a plain square, the run of the marked one. */
    bits_t firsts;            /* The lowest bit of each run, which stands for the kind. */
    bits_t marked;
    card_t card_at[SMALL_HAND_MAX];
    tried_t tried[1 << MEMO_BITS];
} search_t;

static unsigned highest(bits_t bits) {
    return 31 - __builtin_clz(bits);
}

static card_t negated(card_t face) {
    return face_third(face, 0);
}

static void take(const search_t *search, rest_t *rest, card_t card) {
    rest->cards ^= 1U << highest(rest->cards & search->runs[card]);
    rest->held[card / 9]--;
}

/* False if there are not enough to spare. */
static bool leave_all(const search_t *search, rest_t *rest, bits_t cards) {
    for (cards &= rest->cards; cards; cards &= cards - 1) {
        if (rest->spare == 0) return false;
        card_t card = search->card_at[__builtin_ctz(cards)];
        take(search, rest, card);
        rest->spare--;
        rest->sum = face_third(negated(rest->sum), card_face(card));
    }
    return true;
}

/* With one card to spare, the hand's sum says which it must be. False if no card fits the sum. */
static bool settle_sum(const search_t *search, rest_t *rest) {
    if (rest->spare != 1) return rest->spare > 1 || rest->sum == 0;
    bits_t fitting = rest->cards & (search->runs[rest->sum] | search->twins[rest->sum]);
    return fitting && leave_all(search, rest, 1U << highest(fitting));
}

/* Records a state in the memo. The first success ends the search, so a known state has failed. */
static bool is_new(search_t *search, const rest_t *rest) {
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

/* Counts the options of all kinds at once, with a word for each binary digit. The highest digit
 * stays set, so that no count returns to 0. Returns the cards that are in some option. */
static bits_t count_options(const options_t *open, bits_t digits[COUNTER_BITS]) {
    bits_t used = 0;
    for (unsigned i = 0; i < open->count; i++) {
        bits_t carry = open->all[i].needs;
        used |= carry;
#pragma GCC unroll 4
        for (int digit = 0; digit < COUNTER_BITS - 1; digit++) {
            digits[digit] ^= carry;
            carry &= ~digits[digit];
        }
        digits[COUNTER_BITS - 1] |= carry;
    }
    return used;
}

static card_t kind_with_fewest(const search_t *search, bits_t kinds, const bits_t *digits) {
    for (int digit = COUNTER_BITS - 1; digit >= 0; digit--) {
        if (kinds & ~digits[digit]) kinds &= ~digits[digit];
    }
    return search->card_at[highest(kinds)];
}

/* Whether the hap could have a marked square in place of a plain partner of `card`. */
static bool wastes_plain(const search_t *search, bits_t cards, const hap_t *hap, card_t card) {
    bits_t twins = 0;
    for (int i = 0; i < 3; i++) twins |= search->twins[hap->cards[i]];
    return !card_is_marked(hap->cards[2]) && (cards & twins & ~search->twins[card]);
}

static bool reach(search_t *search, rest_t rest, const options_t *options);

/* Drops each hap that fails from `open`, since it would fail in every later branch too. */
static bool reach_using(search_t *search, const rest_t *rest, card_t card, options_t *open) {
    for (unsigned i = open->count; i-- > 0;) {
        if (!(open->all[i].needs & search->runs[card])) continue;
        hap_t *hap = &search->haps->kinds[open->all[i].index];
        if (wastes_plain(search, rest->cards, hap, card)) continue;
        rest_t next = *rest;
        for (int place = 0; place < 3; place++) take(search, &next, hap->cards[place]);
        next.wanted--;
        if (reach(search, next, open)) {
            hap->copies++;
            return true;
        }
        open->all[i] = open->all[--open->count];
    }
    return false;
}

static bool reach(search_t *search, rest_t rest, const options_t *options) {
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
    return leave_all(search, &rest, left) && reach(search, rest, &open);
}

static rest_t lay_out(search_t *search, const hand_t *hand) {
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

static bits_t needs_of(const search_t *search, const hap_t *hap) {
    bits_t needs = 0;
    for (int i = 0; i < 3; i++) {
        bits_t copies = search->runs[hap->cards[i]] & ~needs;
        needs |= copies & -copies;
    }
    return needs;
}

void haps_search_small(const hand_t *hand, haps_t *haps) {
    search_t search = {.haps = haps};
    rest_t rest = lay_out(&search, hand);
    options_t options = {.count = haps->kind_count};
    for (unsigned i = 0; i < options.count; i++) {
        options.all[i] = (option_t){needs_of(&search, &haps->kinds[i]), i};
    }
    rest.wanted = haps_bound_by_groups(rest.held);
    rest.spare = hand_size(hand) - 3 * rest.wanted;
    while (!reach(&search, rest, &options)) {
        rest.wanted--;
        rest.spare += 3;
    }
}
