#include "common/games/hunt/offers.h"

#include <stdio.h>

#include "common/base/message.h"

word_t offer_id(const offer_t *offer) {
    word_t id;
    snprintf(id.text, sizeof id.text, "%d-%d-%u", offer->trade.from + 1, offer->trade.to + 1,
             offer->number);
    return id;
}

Hap__V1__Trade *offer_terms(const match_t *match, const offer_t *offer, arena_t *arena) {
    Hap__V1__Trade *terms = MESSAGE_NEW(arena, hap__v1__trade);
    terms->from = arena_string(arena, match->seats[offer->trade.from].name);
    terms->to = arena_string(arena, match->seats[offer->trade.to].name);
    terms->give = hunt_items_message(&offer->trade.give, arena);
    terms->take = hunt_items_message(&offer->trade.take, arena);
    return terms;
}

Hap__V1__Offer *offer_message(const match_t *match, const offer_t *offer, unsigned seat,
                              arena_t *arena) {
    Hap__V1__Offer *message = MESSAGE_NEW(arena, hap__v1__offer);
    message->id = arena_string(arena, offer_id(offer).text);
    message->trade = offer_terms(match, offer, arena);
    Hap__V1__Items *give = message->trade->give;
    if (give && seat == offer->trade.to && offer_is_gift(offer))
        for (size_t i = 0; i < give->n_cards; i++) give->cards[i] = "???";
    SET_WARNINGS(message, hunt_trade_warnings(&hunt_state(match)->game, &offer->trade, seat,
                                              hunt_standing_order(match, seat), arena));
    return message;
}

phrase_key_t offer_as_done(const match_t *match, const offer_t *offer, arena_t *arena,
                           params_t *params) {
    params->player = match->seats[offer->trade.from].name;
    params->other_player = match->seats[offer->trade.to].name;
    params->parts = hunt_items_parts(&offer->trade.give, arena, &params->n_parts);
    params->other_parts = hunt_items_parts(&offer->trade.take, arena, &params->n_other_parts);
    return offer_is_gift(offer) ? KEY_HUNT_EVENT_GAVE : KEY_HUNT_EVENT_TRADED;
}
