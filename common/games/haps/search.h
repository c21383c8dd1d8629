/* The exact search behind haps.h, for hands of any size. */
#pragma once

#include "common/games/haps/haps.h"

/* `haps` lists every different hap in the hand, with no copies. Sets the copies to those of a
 * largest set, and may reorder the list. */
void haps_search(const hand_t *hand, random_t *random, haps_t *haps);

void haps_shuffle(haps_t *haps, random_t *random);

static inline void hap_put_back(hand_t *hand, const hap_t *hap) {
    for (int i = 0; i < 3; i++) hand->count[hap->cards[i]]++;
}

/* Removes one copy of the hap, if the hand holds it. */
static inline bool hap_take(hand_t *hand, const hap_t *hap) {
    const card_t *cards = hap->cards;
    unsigned first_copies = 1 + (cards[0] == cards[1]) + (cards[0] == cards[2]);
    if (hand->count[cards[0]] < first_copies || !hand->count[cards[1]] || !hand->count[cards[2]]) {
        return false;
    }
    for (int i = 0; i < 3; i++) hand->count[cards[i]]--;
    return true;
}
