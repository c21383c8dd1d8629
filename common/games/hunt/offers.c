#include "common/games/hunt/offers.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/match/bots.h"
#include "common/match/events.h"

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
    if (seat == NOBODY) return message;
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

void offer_tell_parties(match_t *match, effects_t *effects, unsigned actor, const offer_t *offer,
                        const char *kind, phrase_key_t key) {
    const unsigned viewers[] = {offer->trade.from, offer->trade.to, NOBODY};
    unsigned other = viewers[actor == offer->trade.from];
    bots_wake(match, other);
    for (size_t i = 0; i < COUNT_OF(viewers); i++) {
        audience_t audience = viewers[i] == NOBODY ? match_overseers(match) : seat_bit(viewers[i]);
        if (!audience) continue;
        Hap__V1__Event *event = EVENT(match, effects, audience, kind, actor, key,
                                      .other_player = match->seats[other].name);
        if (!event) continue;
        event->to = (char *)event->params->other_player;
        event->offer = offer_message(match, offer, viewers[i], effects->arena);
    }
}

/* With KEY_NONE, nobody is told. */
static void drop_offers(match_t *match, effects_t *effects, phrase_key_t key) {
    hunt_state_t *state = match->state;
    for (size_t i = 0; i < state->offer_count && key != KEY_NONE; i++)
        offer_tell_parties(match, effects, state->offers[i].trade.from, &state->offers[i],
                           "offer-lapsed", key);
    free(state->offers);
    state->offers = NULL;
    state->offer_count = 0;
}

void offers_lapse_with(match_t *match, effects_t *effects, unsigned seat) {
    hunt_state_t *state = match->state;
    size_t kept = 0;
    for (size_t i = 0; i < state->offer_count; i++) {
        const offer_t *offer = &state->offers[i];
        if (offer->trade.from == seat || offer->trade.to == seat)
            offer_tell_parties(match, effects, offer->trade.from, offer, "offer-lapsed",
                               KEY_HUNT_EVENT_OFFER_FROZEN);
        else
            state->offers[kept++] = *offer;
    }
    state->offer_count = kept;
}

void offers_lapse(match_t *match, effects_t *effects) {
    drop_offers(match, effects, match_is_version_1(match) ? KEY_NONE : KEY_HUNT_EVENT_OFFER_LAPSED);
}

void offers_undo(match_t *match, effects_t *effects) {
    drop_offers(match, effects, KEY_HUNT_EVENT_OFFER_UNDONE);
}

phrases_t offers_order_warnings(const match_t *match, unsigned seat, const hunt_order_t *order,
                                arena_t *arena) {
    const hunt_state_t *state = hunt_state(match);
    phrases_t warnings = hunt_warnings(&state->game, seat, order, arena);
    for (size_t i = 0; order && i < state->offer_count && !match_is_version_1(match); i++) {
        const offer_t *offer = &state->offers[i];
        problem_t why;
        if (offer->trade.from == seat &&
            hunt_trade_spoils(&state->game, &offer->trade, seat, order, &why))
            PHRASES_ADD(&warnings, KEY_HUNT_OFFER_WOULD_SPOIL,
                        .player = match->seats[offer->trade.to].name, .value = offer_id(offer).text,
                        .cause = problem_phrase(&why, arena));
    }
    return warnings;
}
