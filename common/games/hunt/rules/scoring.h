/* The choice of haps in step 7 of an update. It is stateless, so that another service can make it,
 * and a log stores its result, so that a replay never repeats the search. */
#pragma once

#include "common/games/haps/haps.h"
#include "common/games/hunt/rules/game.h"
#include "hap/v1/record.pb-c.h"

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

/* This is large, but only the entries in use are read or written, so it need not be zeroed. */
typedef struct {
    haps_t seats[HUNT_PLAYERS_MAX];
} hunt_haps_t;

/* Checks `hands`, which is input, and has `choose` pick a largest set of haps in each. */
MUST_CHECK status_t hunt_haps_choose(const hunt_hands_t *hands, haps_choose_fn *choose,
                                     hunt_haps_t *haps, problem_t *problem);

/* Whether these are real haps of cards that are held, and leave no hap over. It is cheap. */
bool hunt_haps_fit(const hunt_hands_t *hands, const hunt_haps_t *haps);

/* The first seat whose haps, which fit, are not a largest set (H2); or HUNT_SEAT_NONE. */
unsigned hunt_haps_short_seat(const hunt_hands_t *hands, const hunt_haps_t *haps);

/* The cards of a seat's haps that stay in the hand, as drawn from the seed. */
hand_t hunt_kept_cards(const hunt_hands_t *hands, unsigned seat, const haps_t *haps);

/* The haps as a log or a scenario lists them. */
Hap__V1__ChosenHaps **hunt_haps_messages(const hunt_hands_t *hands, const hunt_haps_t *haps,
                                         arena_t *arena, size_t *count);

/* Reads haps as a log or a scenario lists them. False if that is no list of haps by seat. */
bool hunt_haps_parse(Hap__V1__ChosenHaps *const *messages, size_t count, hunt_haps_t *haps);
