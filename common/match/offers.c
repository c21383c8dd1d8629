#include "common/match/offers.h"

#include <stdio.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/match/events.h"
#include "common/match/orders.h"
#include "common/match/phase.h"
#include "common/match/seats.h"
#include "common/match/text.h"

_Static_assert(OPEN_OFFERS_MAX *HUNT_PLAYERS_MAX <= UINT8_MAX, "offer_count is one byte");

word_t offer_id_of(unsigned from, unsigned to, uint32_t number) {
    word_t id;
    snprintf(id.text, sizeof id.text, "%hhu-%hhu-%u", (uint8_t)(from + 1), (uint8_t)(to + 1),
             number);
    return id;
}

static word_t offer_id(const offer_t *offer) {
    return offer_id_of(offer->trade.from, offer->trade.to, offer->number);
}

const offer_t *offer_find(const hunt_table_t *table, unsigned seat, const char *id) {
    word_t wanted = notation_word(id);
    for (unsigned i = 0; i < table->offer_count; i++) {
        const offer_t *offer = &table->offers[i];
        if ((offer->trade.from == seat || offer->trade.to == seat) &&
            strcmp(offer_id(offer).text, wanted.text) == 0)
            return offer;
    }
    return NULL;
}

Hap__V1__Trade *offer_terms(const match_t *match, const hunt_trade_t *trade, arena_t *arena) {
    Hap__V1__Trade *terms = MESSAGE_NEW(arena, hap__v1__trade);
    terms->from = arena_string(arena, match->seats[trade->from].name);
    terms->to = arena_string(arena, match->seats[trade->to].name);
    terms->give = hunt_items_message(&trade->give, arena);
    terms->take = hunt_items_message(&trade->take, arena);
    return terms;
}

static bool is_gift(const hunt_trade_t *trade) {
    return hunt_items_are_empty(&trade->take);
}

char *offer_deed(const match_t *match, const hunt_trade_t *trade, arena_t *arena) {
    const char *given = hunt_items_text(&trade->give, arena);
    const char *to = match->seats[trade->to].name;
    if (is_gift(trade)) return arena_printf(arena, "gave %s to %s.", given, to);
    return arena_printf(arena, "gave %s to %s for %s.", given, to,
                        hunt_items_text(&trade->take, arena));
}

Hap__V1__Offer *offer_message(const match_t *match, const offer_t *offer, unsigned seat,
                              arena_t *arena) {
    Hap__V1__Offer *message = MESSAGE_NEW(arena, hap__v1__offer);
    message->id = arena_string(arena, offer_id(offer).text);
    message->trade = offer_terms(match, &offer->trade, arena);
    Hap__V1__Items *give = message->trade->give;
    if (give && seat == offer->trade.to && is_gift(&offer->trade))
        for (size_t i = 0; i < give->n_cards; i++) give->cards[i] = "???";
    SET_WARNINGS(message, hunt_trade_warnings(&match->hunt->game, &offer->trade, seat,
                                              orders_standing(match, seat), arena));
    return message;
}

/* Each of the two gets the offer as they may see it. The text must name no card. */
static void tell_parties(step_t *step, const offer_t *offer, const char *kind, const char *text) {
    const unsigned parties[] = {offer->trade.from, offer->trade.to};
    unsigned other = parties[step->seat == offer->trade.from];
    for (size_t i = 0; i < COUNT_OF(parties); i++) {
        Hap__V1__Event *event = event_tell(step, seat_bit(parties[i]), kind, step->seat, text);
        if (!event) continue;
        event->to = arena_string(step->arena, step->match->seats[other].name);
        event->offer = offer_message(step->match, offer, parties[i], step->arena);
    }
}

static status_t expect_trading(const step_t *step, uint32_t round) {
    const match_t *match = step->match;
    if (match->phase == PHASE_OPEN)
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "the match has not started; trading opens with placement");
    if (round == match->round) return STATUS_OK;
    phase_t meant = match->phase == PHASE_DRAFT ? PHASE_DRAFT : PHASE_ROUND;
    if (round == 0) meant = match->phase == PHASE_DRAFT ? PHASE_PREGAME : PHASE_PLACEMENT;
    return phase_expect(match, meant, round, step->problem);
}

status_t apply_offer_trade(step_t *step) {
    const Hap__V1__OfferTradeRequest *request = step->entry->offer_trade;
    match_t *match = step->match;
    hunt_table_t *table = match->hunt;
    problem_t *problem = step->problem;
    TRY(expect_trading(step, request->round));
    unsigned to = NOBODY;
    TRY(seats_find(match, "to", request->to, &to, problem));
    offer_t offer = {.trade = {.from = step->seat, .to = to}};
    TRY(in_field("give", hunt_items_parse(request->give, &offer.trade.give, problem), problem));
    TRY(in_field("take", hunt_items_parse(request->take, &offer.trade.take, problem), problem));
    TRY(hunt_trade_check(&table->game, &offer.trade, step->seat, problem));
    unsigned open = 0;
    for (unsigned i = 0; i < table->offer_count; i++)
        open += table->offers[i].trade.from == step->seat;
    if (open >= OPEN_OFFERS_MAX)
        return problem_set(problem, STATUS_RESOURCE_EXHAUSTED,
                           "you have %d offers open, which is the most; withdraw one first",
                           OPEN_OFFERS_MAX);
    if (step->is_trial) return STATUS_OK;

    offer.number = ++table->offers_made[step->seat][to];
    table->offers = memory_resize(table->offers, (table->offer_count + 1) * sizeof offer);
    table->offers[table->offer_count++] = offer;
    match->seats[to].wake_ms = WAKE_UNKNOWN;
    tell_parties(step, &offer, "offer",
                 EVENT_TEXT(step, "offers %s a %s.", match->seats[to].name,
                            is_gift(&offer.trade) ? "gift" : "trade"));
    Hap__V1__OfferTradeResponse *reply = step->reply;
    if (reply) reply->offer = offer_message(match, &offer, step->seat, step->arena);
    return STATUS_OK;
}

/* Somebody else's offer and one that never was get the same answer. */
static status_t find_own(const step_t *step, uint32_t round, const char *id, bool as_maker,
                         const offer_t **offer) {
    TRY(expect_trading(step, round));
    *offer = offer_find(step->match->hunt, step->seat, id);
    if (!*offer)
        return problem_set(step->problem, STATUS_NOT_FOUND,
                           "offerId: you have no open offer \"%.40s\"; it may have been answered "
                           "or withdrawn; your view lists the open ones",
                           id);
    if (((*offer)->trade.from == step->seat) == as_maker) return STATUS_OK;
    return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                       as_maker ? "that offer was made to you; accept or decline it"
                                : "that offer is your own; you can only withdraw it");
}

static offer_t take_offer(hunt_table_t *table, const offer_t *offer) {
    offer_t taken = *offer;
    size_t index = (size_t)(offer - table->offers);
    table->offer_count--;
    memmove(&table->offers[index], &table->offers[index + 1],
            (table->offer_count - index) * sizeof *offer);
    return taken;
}

static status_t check_standing(const match_t *match, unsigned seat, problem_t *problem) {
    const hunt_order_t *order = orders_standing(match, seat);
    if (!order) return STATUS_OK;
    return match->seats[seat].submitted
               ? hunt_order_check(&match->hunt->game, seat, order, problem)
               : hunt_extras_check(&match->hunt->game, seat, order, problem);
}

/* V3. The order stays, and nobody else can tell. */
static void tell_if_spoiled(step_t *step, unsigned seat) {
    problem_t why;
    if (check_standing(step->match, seat, &why) == STATUS_OK) return;
    event_tell(step, seat_bit(seat), "spoiled", NOBODY,
               EVENT_TEXT(step,
                          "The trade has spoiled your order: %s. Change it before the deadline.",
                          why.text));
}

static void tell_trade(step_t *step, const offer_t *offer) {
    const match_t *match = step->match;
    const hunt_trade_t *trade = &offer->trade;
    bool wanted = step->effects->wants_events;
    Hap__V1__Event *event =
        event_tell(step, seat_bit(trade->from) | seat_bit(trade->to), "trade", trade->from,
                   wanted ? offer_deed(match, trade, step->arena) : "");
    if (event) {
        event->offer = MESSAGE_NEW(step->arena, hap__v1__offer);
        event->offer->id = arena_string(step->arena, offer_id(offer).text);
        event->offer->trade = offer_terms(match, trade, step->arena);
        event->to = event->offer->trade->to;
    }
    /* Everybody sees who holds a tome (K). */
    if (trade->give.tome != trade->take.tome)
        event_tell(step, EVERYBODY, "tome", trade->give.tome ? trade->to : trade->from,
                   "now holds a Challenge Tome.");
}

status_t apply_accept_trade(step_t *step) {
    const Hap__V1__AcceptTradeRequest *request = step->entry->accept_trade;
    match_t *match = step->match;
    const offer_t *open = NULL;
    TRY(find_own(step, request->round, request->offer_id, false, &open));
    hunt_table_t *table = match->hunt;
    hunt_t after = table->game;
    TRY(hunt_trade_apply(&after, &open->trade, NULL, step->problem));
    if (step->is_trial) return STATUS_OK;

    offer_t offer = take_offer(table, open);
    Hap__V1__AcceptTradeResponse *reply = step->reply;
    if (reply) {
        reply->trade = offer_terms(match, &offer.trade, step->arena);
        SET_WARNINGS(reply, hunt_trade_warnings(&table->game, &offer.trade, step->seat,
                                                orders_standing(match, step->seat), step->arena));
    }
    const unsigned parties[] = {offer.trade.from, offer.trade.to};
    bool was_sound[COUNT_OF(parties)];
    for (size_t i = 0; i < COUNT_OF(parties); i++)
        was_sound[i] = check_standing(match, parties[i], NULL) == STATUS_OK;
    table->game = after;
    tell_trade(step, &offer);
    for (size_t i = 0; i < COUNT_OF(parties); i++) {
        if (was_sound[i]) tell_if_spoiled(step, parties[i]);
        match->seats[parties[i]].wake_ms = WAKE_UNKNOWN;
    }
    return STATUS_OK;
}

status_t apply_decline_trade(step_t *step) {
    const Hap__V1__DeclineTradeRequest *request = step->entry->decline_trade;
    const offer_t *open = NULL;
    TRY(find_own(step, request->round, request->offer_id, false, &open));
    if (step->is_trial) return STATUS_OK;
    offer_t offer = take_offer(step->match->hunt, open);
    step->match->seats[offer.trade.from].wake_ms = WAKE_UNKNOWN;
    tell_parties(step, &offer, "declined", "declined the offer.");
    return STATUS_OK;
}

status_t apply_withdraw_trade(step_t *step) {
    const Hap__V1__WithdrawTradeRequest *request = step->entry->withdraw_trade;
    const offer_t *open = NULL;
    TRY(find_own(step, request->round, request->offer_id, true, &open));
    if (step->is_trial) return STATUS_OK;
    offer_t offer = take_offer(step->match->hunt, open);
    step->match->seats[offer.trade.to].wake_ms = WAKE_UNKNOWN;
    tell_parties(step, &offer, "offer-withdrawn", "withdrew the offer.");
    return STATUS_OK;
}
