/* An offer of a trade or a gift, as players see it (T1, T3). */
#pragma once

#include "common/games/hunt/state.h"

/* The two seats and the offer's number between them, so that it says nothing of other offers. */
word_t offer_id(const offer_t *offer);

static inline bool offer_is_gift(const offer_t *offer) {
    return hunt_items_are_empty(&offer->trade.take);
}

/* The offer as one of its two players may see it or, with NOBODY, a host who sees all. */
Hap__V1__Offer *offer_message(const match_t *match, const offer_t *offer, unsigned seat,
                              arena_t *arena);

/* Its terms, face up. */
Hap__V1__Trade *offer_terms(const match_t *match, const offer_t *offer, arena_t *arena);

/* Fills in `params` for a sentence such as "ann gave SRB to bob for move 2.", and returns its key.
 */
phrase_key_t offer_as_done(const match_t *match, const offer_t *offer, arena_t *arena,
                           params_t *params);

/* Both get an event, as does a host who sees all, with the offer as each may see it. The phrase
 * must name no card. */
void offer_tell_parties(match_t *match, effects_t *effects, unsigned actor, const offer_t *offer,
                        const char *kind, phrase_key_t key);

/* Ends the offers that are open as a phase closes, and tells their parties. */
void offers_lapse(match_t *match, effects_t *effects);

/* The same for those to and from a seat that has been frozen. */
void offers_lapse_with(match_t *match, effects_t *effects, unsigned seat);

/* The same when the phase before is reopened. */
void offers_undo(match_t *match, effects_t *effects);

/* An order's warnings, with one for each of the player's own offers that would spoil it. */
phrases_t offers_order_warnings(const match_t *match, unsigned seat, const hunt_order_t *order,
                                arena_t *arena);
