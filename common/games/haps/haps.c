#include "common/games/haps/haps.h"

#include <string.h>

#include "common/games/haps/search.h"
#include "common/games/haps/small.h"

/* Hands met in play have few haps, and listing all their largest sets makes the choice among them
 * uniform. Past this many steps the search takes over. */
enum { LISTING_STEPS_MAX = 1500, LISTING_KINDS_MAX = 24 };

enum { REMIX_COUNT = 24, REMIXED_HAPS = 3, REMIXED_CARDS = 4 };

typedef struct {
    hand_t hand;
    const haps_t *options;
    random_t *random; /* NULL if only the size matters. */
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

/* Every different hap in the hand, its cards in rising order. */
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

/* Reservoir sampling: each of the largest sets so far is kept with the same chance. */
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

/* The search favours some largest sets. This breaks up a few haps and forms them anew, uniformly,
 * from their cards and some of those left over. `haps` lists every option. */
static void remix(const hand_t *hand, random_t *random, haps_t *haps) {
    hand_t left = *hand;
    for (const hap_t *hap = haps->kinds; hap < haps->kinds + haps->kind_count; hap++) {
        for (int i = 0; i < 3; i++) left.count[hap->cards[i]] -= hap->copies;
    }
    hand_t loose = {0};
    for (unsigned i = 0, size = hand_size(&left); i < REMIXED_CARDS && size > 0; i++, size--) {
        card_t card = 0;
        for (unsigned rest = random_below(random, size); rest >= left.count[card];) {
            rest -= left.count[card++];
        }
        left.count[card]--;
        loose.count[card]++;
    }
    haps_t remixed = *haps;
    for (unsigned i = 0, total = haps_total(haps); i < REMIXED_HAPS && total > 0; i++, total--) {
        hap_t *hap = remixed.kinds;
        for (unsigned rest = random_below(random, total); rest >= hap->copies;)
            rest -= hap++->copies;
        hap->copies--;
        hap_put_back(&loose, hap);
    }
    haps_t formed;
    find_options(&loose, &formed);
    unsigned size;
    if (!choose_by_listing(&loose, random, &formed, &size)) return;
    for (unsigned i = 0; i < formed.kind_count; i++) add_copies(&remixed, &formed.kinds[i]);
    *haps = remixed;
}

void haps_choose(const hand_t *hand, random_t *random, haps_t *haps) {
    find_options(hand, haps);
    unsigned size;
    if (haps->kind_count > 0 && !choose_by_listing(hand, random, haps, &size)) {
        choose_by_search(hand, random, haps);
        for (int i = 0; i < REMIX_COUNT; i++) remix(hand, random, haps);
    }
    drop_unused(haps);
}

unsigned haps_max(const hand_t *hand) {
    haps_t haps;
    find_options(hand, &haps);
    unsigned size = 0;
    if (haps.kind_count == 0 || choose_by_listing(hand, NULL, &haps, &size)) return size;
    random_t random; /* This only orders the search, and cannot change the size. */
    random_init(&random, &(seed_t){0}, 0, PURPOSE_HAPS, RANDOM_PUBLIC);
    choose_by_search(hand, &random, &haps);
    return haps_total(&haps);
}

unsigned haps_total(const haps_t *haps) {
    unsigned total = 0;
    for (unsigned i = 0; i < haps->kind_count; i++) total += haps->kinds[i].copies;
    return total;
}

face_set_t haps_thirds(const hand_t *hand) {
    card_t held[CARD_KINDS];
    unsigned count = cards_held(hand, held);
    face_set_t thirds = 0;
    for (unsigned i = 0; i < count && !card_is_marked(held[i]); i++) {
        for (unsigned j = i + (hand->count[held[i]] < 2); j < count; j++) {
            thirds |= 1U << face_third(held[i], card_face(held[j]));
        }
    }
    return thirds;
}

bool haps_exist(const hand_t *hand) {
    haps_t options;
    find_options(hand, &options);
    return options.kind_count > 0;
}

face_set_t haps_completing(const hand_t *hand) {
    face_set_t thirds = haps_thirds(hand);
    unsigned size = haps_max(hand);
    if (size == 0) return thirds;
    hand_t larger = *hand;
    face_set_t completing = 0;
    for (; thirds; thirds &= thirds - 1) {
        card_t face = __builtin_ctz(thirds);
        larger.count[face]++;
        if (haps_max(&larger) > size) completing |= 1U << face;
        larger.count[face]--;
    }
    return completing;
}
