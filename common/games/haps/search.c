/* Branch and bound. Three of a kind are a hap, so only a kind whose count is no multiple of 3, or a
 * marked kind, is "uneven" and needs a decision: one of its mixed haps is used, or none is. The
 * tests of bound.h and balance.h prune the branches. A search that uses up its budget of steps
 * restarts in another order with a larger budget, so the result is exact whatever the order. */
#include "common/games/haps/search.h"

#include <string.h>

#include "common/games/haps/balance.h"
#include "common/games/haps/bound.h"

enum {
    SMALL_BUDGET = 300,
    LARGE_BUDGET = 1500,
    TEST_COST = 60, /* Running the two tests costs about this many steps. */
    /* A small hand with few cards to spare is searched faster than it is tested. */
    UNTESTED_SIZE_MAX = 30,
    SMALL_HAPS_MAX = 10,
    LISTED_LEFTOVERS_MAX = 2,
    CHOICES_MAX = 40, /* No kind is in more mixed haps. */
};

typedef struct {
    hand_t hand;
    haps_t *haps; /* Every option, with the copies taken so far. */
    bool banned[HAP_KINDS];
    uint16_t bans[HAP_KINDS]; /* The banned options, as a stack for backtracking. */
    unsigned ban_count;
    uint16_t live[HAP_KINDS]; /* The options, with those that may be open first. */
    unsigned live_count;
    int64_t budget; /* Steps left. */

    /* Worked out afresh at each step. */
    haps_t open; /* The options that can still be taken, and how often. */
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

/* Lists the options that can still be taken. The others are moved behind `live_count`, so that
 * backtracking brings them back by restoring that count. */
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
        count += (hap.copies != 0) & !search->banned[option]; /* Avoids a branch. */
    }
    open->kind_count = search->live_count = count;
}

static void ban(search_t *search, unsigned option) {
    search->banned[option] = true;
    search->bans[search->ban_count++] = option;
}

/* An unmarked square can stand in for a marked one anywhere. So if no set has a hap with a marked
 * square, none has that hap with its unmarked twin: the two squares could be swapped. */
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

/* `margin` is what the bound has above the haps wanted. Whatever wastes more is ruled out. */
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

/* The uneven kind in the fewest open mixed haps, but in one at least. CARD_NONE if there is none,
 * or if those in no such hap leave more than `spare` cards. */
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

/* The kind's open mixed haps, the most promising first. */
static void list_choices(const search_t *search, card_t card, choices_t *choices) {
    fixed_t promises[CHOICES_MAX];
    for (unsigned i = 0; i < search->open.kind_count; i++) {
        const hap_t *hap = &search->open.kinds[i];
        if (!is_mixed(hap) || !memchr(hap->cards, card, 3)) continue;
        fixed_t promise = search->bound.copies[i] < FIXED_ONE ? search->bound.copies[i] : FIXED_ONE;
        if (card_is_marked(hap->cards[2])) promise += FIXED_ONE / 2; /* The hardest to place. */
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

/* False if `wanted` is out of reach, or the budget has run out. */
static bool find_choices(search_t *search, unsigned wanted, choices_t *choices) {
    if (search->budget <= 0 || haps_bound_by_shapes(&search->hand) < wanted) return false;
    unsigned size = hand_size(&search->hand);
    unsigned spare = size - 3 * wanted;
    bool is_small = size + spare <= UNTESTED_SIZE_MAX;
    search->budget -= is_small ? 1 : TEST_COST;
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

/* Takes mixed haps until those of equal cards make up the rest of `wanted`. */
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

void haps_shuffle(haps_t *haps, random_t *random) {
    for (unsigned count = haps->kind_count; count > 1; count--) {
        unsigned other = random_below(random, count);
        hap_t hap = haps->kinds[count - 1];
        haps->kinds[count - 1] = haps->kinds[other];
        haps->kinds[other] = hap;
    }
}

/* A guess that mostly works for a large hand: take the fractional set's whole haps, but for a few,
 * and search only the rest. */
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

/* Tests the whole hand, with the options in a new order. */
static bool restart(search_t *search, unsigned wanted, random_t *random) {
    haps_shuffle(search->haps, random);
    reopen(search);
    bool passes = passes_tests(search, wanted);
    lift_bans(search, 0);
    return passes;
}

static outcome_t attempt(search_t *search, unsigned wanted, int64_t budget, random_t *random) {
    for (int64_t spent = 0; wanted > SMALL_HAPS_MAX && spent < budget; spent += LARGE_BUDGET) {
        if (!restart(search, wanted, random)) return OUT_OF_REACH;
        search->budget = LARGE_BUDGET;
        if (reach_from_bound(search, wanted, random)) return REACHED;
    }
    if (!restart(search, wanted, random)) return OUT_OF_REACH;
    search->budget = budget;
    if (reach(search, wanted)) return REACHED;
    return search->budget > 0 ? OUT_OF_REACH : UNDECIDED;
}

/* Sets each choice of leftovers aside in turn. Few of them balance, and with nothing to spare both
 * tests are much sharper. */
static outcome_t attempt_by_leftovers(search_t *search, unsigned wanted, card_t first,
                                      int64_t budget, random_t *random) {
    if (hand_size(&search->hand) == 3 * wanted) {
        if (hand_sum(&search->hand) != 0) return OUT_OF_REACH;
        reopen(search);
        haps_bound_evenly(&search->hand, &search->open, &search->bound);
        bool balances = haps_may_balance(&search->hand, &search->open, &search->bound, wanted);
        return balances ? attempt(search, wanted, budget, random) : OUT_OF_REACH;
    }
    outcome_t overall = OUT_OF_REACH;
    for (int card = first; card < CARD_KINDS; card++) {
        if (!search->hand.count[card]) continue;
        search->hand.count[card]--;
        outcome_t outcome = attempt_by_leftovers(search, wanted, card, budget, random);
        search->hand.count[card]++;
        if (outcome == REACHED) return outcome;
        if (outcome == UNDECIDED) overall = outcome;
    }
    return overall;
}

static bool reach_with_restarts(search_t *search, unsigned wanted, random_t *random) {
    bool is_large = wanted > SMALL_HAPS_MAX;
    unsigned spare = hand_size(&search->hand) - 3 * wanted;
    outcome_t outcome = UNDECIDED;
    for (int64_t budget = is_large ? LARGE_BUDGET : SMALL_BUDGET; outcome == UNDECIDED;
         budget *= is_large ? 2 : 6) {
        outcome = attempt(search, wanted, budget, random);
        if (outcome == UNDECIDED && spare > 0 && spare <= LISTED_LEFTOVERS_MAX) {
            outcome = attempt_by_leftovers(search, wanted, 0, budget, random);
        }
    }
    return outcome == REACHED;
}

void haps_search(const hand_t *hand, random_t *random, haps_t *haps) {
    search_t search = {.hand = *hand, .haps = haps};
    unsigned wanted = haps_bound_by_shapes(hand);
    while (!reach_with_restarts(&search, wanted, random)) {
        reopen(&search);
        haps_bound(hand, &search.open, &search.bound);
        fixed_t ceiling = search.bound.haps / FIXED_ONE;
        wanted = ceiling < wanted ? ceiling : wanted - 1;
    }
    for (hap_t *hap = haps->kinds; hap < haps->kinds + haps->kind_count; hap++) {
        if (!is_mixed(hap)) hap->copies = search.hand.count[hap->cards[0]] / 3;
    }
}
