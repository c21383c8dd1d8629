#include "common/rules/haps_search.h"

/* Whether the hand can be used up in the haps from `first` on, but for `spare` cards. */
static bool fill(hand_t *hand, haps_t *haps, unsigned first, unsigned wanted) {
    if (wanted == 0) return true;
    for (unsigned i = first; i < haps->kind_count; i++) {
        if (!hap_take(hand, &haps->kinds[i])) continue;
        haps->kinds[i].copies++;
        if (fill(hand, haps, i, wanted - 1)) return true;
        haps->kinds[i].copies--;
        hap_put_back(hand, &haps->kinds[i]);
    }
    return false;
}

void haps_search(const hand_t *hand, random_t *random, haps_t *haps) {
    (void)random;
    hand_t rest = *hand;
    unsigned wanted = hand_size(hand) / 3;
    while (!fill(&rest, haps, 0, wanted)) wanted--;
}
