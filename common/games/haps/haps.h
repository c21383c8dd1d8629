/* The largest set of disjoint haps in a hand (H2): exact, marked cards included. */
#pragma once

#include "common/games/cards.h"
#include "common/games/random.h"

/* The different haps: 144 without a mark and 126 with one. */
enum { HAP_KINDS = 270 };

typedef struct {
    card_t cards[3];
    uint16_t copies;
} hap_t;

/* Only the first `kind_count` entries mean anything. */
typedef struct {
    uint16_t kind_count;
    hap_t kinds[HAP_KINDS];
} haps_t;

/* Chooses one of the largest sets at random. Logs store the choice, so it may change freely. */
typedef void haps_choose_fn(const hand_t *hand, random_t *random, haps_t *haps);
haps_choose_fn haps_choose;

/* The size of the largest set. */
unsigned haps_max(const hand_t *hand);

/* The number of haps in a set. */
unsigned haps_total(const haps_t *haps);

/* The faces that make a hap with two cards of the hand. */
face_set_t haps_thirds(const hand_t *hand);

/* Whether the hand holds any hap. */
bool haps_exist(const hand_t *hand);

/* The faces that would raise haps_max() by one. */
face_set_t haps_completing(const hand_t *hand);
