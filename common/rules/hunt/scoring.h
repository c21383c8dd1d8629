/* Steps 7 to 9 of an update as a stateless function, so that another service can run them. */
#pragma once

#include "common/rules/haps.h"
#include "common/rules/hunt/game.h"

/* One player after step 6. */
typedef struct {
    hand_t hand;
    tenths_t hap_tenths; /* What a hap scores. */
    bool keeps_card;     /* One random card of each hap stays. */
} hunt_hand_t;

typedef struct {
    seed_t key; /* Derived for this round's scoring alone. */
    uint32_t rules_version;
    uint32_t player_count;
    hunt_hand_t players[HUNT_PLAYERS_MAX];
} hunt_hands_t;

typedef struct {
    tenths_t tenths;
    hand_t kept; /* The cards of those haps that stay in the hand. */
    haps_t haps;
} hunt_score_t;

/* Large, but only what is in use is read or written: there is no need to zero it. */
typedef struct {
    uint32_t player_count;
    hunt_score_t players[HUNT_PLAYERS_MAX];
} hunt_scores_t;

/* Whether any hand holds a hap. If none does, scoring can only answer "nothing". */
bool hunt_hands_have_haps(const hunt_hands_t *hands);

/* Checks `hands`, which is input, and scores them. */
MUST_CHECK status_t hunt_score_hands(const hunt_hands_t *hands, hunt_scores_t *scores,
                                     problem_t *problem);

/* Whether `scores` fits `hands`: real haps of cards held, none left over, and the right points. */
MUST_CHECK status_t hunt_scores_check(const hunt_hands_t *hands, const hunt_scores_t *scores,
                                      problem_t *problem);
