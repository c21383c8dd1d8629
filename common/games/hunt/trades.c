/* Deals between players: offering, accepting and turning down trades, and showing cards. */
#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/games/hunt/commands.h"
#include "common/games/hunt/offers.h"
#include "common/games/hunt/spoiling.h"
#include "common/match/events.h"
#include "common/match/phase.h"
#include "common/match/reads.h"
#include "common/match/seats.h"
#include "common/match/talk.h"

enum { OPEN_OFFERS_MAX = 10 };

/* A request names only its round, as a trade can come in any phase of play. */
static status_t expect_trading(const match_t *match, uint32_t round, problem_t *problem) {
    if (match->phase == &PHASE_OPEN)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_OFFER_NOT_STARTED);
    if (round == match->round) return STATUS_OK;
    bool in_draft = match->phase == &HUNT_PHASE_DRAFT;
    const phase_t *meant = in_draft ? &HUNT_PHASE_DRAFT : &HUNT_PHASE_ROUND;
    if (round == 0) meant = in_draft ? &HUNT_PHASE_PREGAME : &HUNT_PHASE_PLACEMENT;
    return phase_expect(match, meant, round, problem);
}

/* OfferTrade */

static status_t check_offer(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__OfferTradeRequest *request = command->entry->offer_trade;
    TRY(expect_trading(match, request->round, problem));
    unsigned to = NOBODY;
    TRY(seats_find(match, "to", request->to, &to, problem));
    hunt_trade_t *trade = COMMAND_KEEP(command, hunt_trade_t);
    *trade = (hunt_trade_t){.from = command->seat, .to = to};
    TRY_FIELD(hunt_items_parse(request->give, &trade->give, problem), "give");
    TRY_FIELD(hunt_items_parse(request->take, &trade->take, problem), "take");
    return hunt_trade_check(&hunt_state(match)->game, trade, command->seat, problem);
}

static status_t admit_offer(const match_t *match, command_t *command, problem_t *problem) {
    const hunt_state_t *state = hunt_state(match);
    unsigned open = 0;
    for (size_t i = 0; i < state->offer_count; i++)
        open += state->offers[i].trade.from == command->seat;
    if (open < OPEN_OFFERS_MAX) return STATUS_OK;
    TRY(check_offer(match, command, problem));
    return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_HUNT_OFFER_TOO_MANY,
                  .max = OPEN_OFFERS_MAX);
}

static void apply_offer(match_t *match, const command_t *command, effects_t *effects) {
    hunt_state_t *state = match->state;
    offer_t offer = {.trade = *(const hunt_trade_t *)command->checked};
    if (!state->offers_made) state->offers_made = memory_new(sizeof *state->offers_made);
    offer.number = ++state->offers_made->from_to[offer.trade.from][offer.trade.to];
    offer.serial = state->offers_ever++;
    state->offers = memory_resize(state->offers, (state->offer_count + 1) * sizeof offer);
    state->offers[state->offer_count++] = offer;
    offer_tell_parties(match, effects, command->seat, &offer, "offer",
                       offer_is_gift(&offer) ? KEY_HUNT_EVENT_OFFERS_GIFT
                                             : KEY_HUNT_EVENT_OFFERS_TRADE);
    effects->notified |= talk_audience(match, command, offer.trade.to) & seat_bit(offer.trade.to);
    Hap__V1__OfferTradeResponse *reply = effects->reply;
    if (reply) reply->offer = offer_message(match, &offer, command->seat, effects->arena);
}

/* Finds the open offer that the sender made, or else was made, and sets `checked` to it. Somebody
 * else's offer gets the same refusal as one that never was. */
static status_t find_offer(const match_t *match, command_t *command, uint32_t round, const char *id,
                           bool as_maker, problem_t *problem) {
    TRY(expect_trading(match, round, problem));
    const hunt_state_t *state = hunt_state(match);
    word_t wanted = notation_word(id);
    for (size_t i = 0; i < state->offer_count; i++) {
        offer_t *offer = &state->offers[i];
        bool is_party = offer->trade.from == command->seat || offer->trade.to == command->seat;
        if (!is_party || strcmp(offer_id(offer).text, wanted.text) != 0) continue;
        command->checked = offer;
        if ((offer->trade.from == command->seat) == as_maker) return STATUS_OK;
        return REFUSE(problem, STATUS_FAILED_PRECONDITION,
                      as_maker ? KEY_HUNT_OFFER_MADE_TO_YOU : KEY_HUNT_OFFER_YOUR_OWN);
    }
    return REFUSE(problem, STATUS_NOT_FOUND, KEY_HUNT_OFFER_UNKNOWN, .field = "offerId",
                  .text = excerpt(id, 40).text);
}

static offer_t take_offer(hunt_state_t *state, const offer_t *offer) {
    offer_t taken = *offer;
    size_t index = (size_t)(offer - state->offers);
    state->offer_count--;
    memmove(&state->offers[index], &state->offers[index + 1],
            (state->offer_count - index) * sizeof *offer);
    return taken;
}

/* AcceptTrade */

typedef struct {
    const offer_t *offer;
    hunt_t after;
} acceptance_t;

static status_t check_accept(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__AcceptTradeRequest *request = command->entry->accept_trade;
    TRY(find_offer(match, command, request->round, request->offer_id, false, problem));
    const offer_t *offer = command->checked;
    acceptance_t *acceptance = COMMAND_KEEP(command, acceptance_t);
    *acceptance = (acceptance_t){offer, hunt_state(match)->game};
    return hunt_trade_apply(&acceptance->after, &offer->trade, NULL, problem);
}

static void tell_trade(match_t *match, effects_t *effects, const offer_t *offer) {
    const hunt_trade_t *trade = &offer->trade;
    params_t *params = PARAMS();
    phrase_key_t key = offer_as_done(match, offer, effects->arena, params);
    audience_t audience = seat_bit(trade->from) | seat_bit(trade->to) | match_overseers(match);
    Hap__V1__Event *event = event_add(match, effects, audience, "trade", trade->from, key, params);
    if (event) {
        event->offer = MESSAGE_NEW(effects->arena, hap__v1__offer);
        event->offer->id = arena_string(effects->arena, offer_id(offer).text);
        event->offer->trade = offer_terms(match, offer, effects->arena);
        event->to = event->offer->trade->to;
    }
    /* Everybody sees who holds a tome (K). */
    if (trade->give.tome != trade->take.tome)
        EVENT(match, effects, EVERYBODY, "tome", trade->give.tome ? trade->to : trade->from,
              KEY_HUNT_EVENT_TOME_RECEIVED);
}

static void apply_accept(match_t *match, const command_t *command, effects_t *effects) {
    hunt_state_t *state = match->state;
    const acceptance_t *acceptance = command->checked;
    offer_t offer = take_offer(state, acceptance->offer);
    if (state->history) buffer_append(&state->history->accepted, &offer, sizeof offer);
    Hap__V1__AcceptTradeResponse *reply = effects->reply;
    if (reply) {
        reply->trade = offer_terms(match, &offer, effects->arena);
        SET_WARNINGS(reply, hunt_trade_warnings(&state->game, &offer.trade, command->seat,
                                                hunt_standing_order(match, command->seat),
                                                effects->arena));
    }

    hunt_t before = state->game;
    state->game = acceptance->after;
    tell_trade(match, effects, &offer);
    spoiling_tell_order(match, effects, &before, offer.trade.from, KEY_HUNT_EVENT_SPOILED);
    spoiling_tell_order(match, effects, &before, offer.trade.to, KEY_HUNT_EVENT_SPOILED);
}

/* DeclineTrade */

static status_t check_decline(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__DeclineTradeRequest *request = command->entry->decline_trade;
    return find_offer(match, command, request->round, request->offer_id, false, problem);
}

static void apply_decline(match_t *match, const command_t *command, effects_t *effects) {
    offer_t offer = take_offer(match->state, command->checked);
    offer_tell_parties(match, effects, command->seat, &offer, "declined", KEY_HUNT_EVENT_DECLINED);
}

/* WithdrawTrade */

static status_t check_withdraw(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__WithdrawTradeRequest *request = command->entry->withdraw_trade;
    return find_offer(match, command, request->round, request->offer_id, true, problem);
}

static void apply_withdraw(match_t *match, const command_t *command, effects_t *effects) {
    offer_t offer = take_offer(match->state, command->checked);
    offer_tell_parties(match, effects, command->seat, &offer, "offer-withdrawn",
                       KEY_HUNT_EVENT_OFFER_WITHDRAWN);
}

/* ShowCards */

typedef struct {
    hand_t cards;
    unsigned to;
} showing_t;

static status_t check_show(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__ShowCardsRequest *request = command->entry->show_cards;
    TRY(phase_expect(match, &HUNT_PHASE_ROUND, request->round, problem));
    if (request->n_cards == 0)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_CALL_SHOW_NOTHING,
                      .field = "cards");
    showing_t *showing = COMMAND_KEEP(command, showing_t);
    TRY_FIELD(hand_parse(request->cards, request->n_cards, &showing->cards, problem), "cards");
    const hand_t *hand = &hunt_state(match)->game.players[command->seat].hand;
    card_t lacking = hand_lacks(hand, &showing->cards);
    if (lacking != CARD_NONE)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_CALL_SHOW_NOT_HELD,
                      .field = "cards", .card = card_name(lacking), .count = hand->count[lacking]);
    showing->to = NOBODY;
    if (notation_is_blank(request->to)) return STATUS_OK;
    return talk_find_other(match, command->seat, "to", request->to, &showing->to, problem);
}

static void apply_show(match_t *match, const command_t *command, effects_t *effects) {
    const showing_t *showing = command->checked;
    params_t *params = PARAMS(.round = match->round);
    params->cards = hand_names(&showing->cards, effects->arena, &params->n_cards);
    phrase_key_t key = showing->to == NOBODY ? KEY_HUNT_EVENT_SHOWN_TO_ALL : KEY_HUNT_EVENT_SHOWN;
    Hap__V1__Event *event = talk_send(match, effects, command, showing->to, "shown", key, params);
    if (event) {
        event->cards = params->cards;
        event->n_cards = params->n_cards;
    }
}

const handler_t hunt_trade_handlers[] = {
    {COMMAND(OFFER_TRADE), COMMAND_MOVE, check_offer, apply_offer, admit_offer},
    {COMMAND(ACCEPT_TRADE), COMMAND_MOVE, check_accept, apply_accept},
    {COMMAND(DECLINE_TRADE), COMMAND_MOVE, check_decline, apply_decline},
    {COMMAND(WITHDRAW_TRADE), COMMAND_MOVE, check_withdraw, apply_withdraw},
    {COMMAND(SHOW_CARDS), 0, check_show, apply_show},
    {0},
};

/* PreviewTrade */

status_t hunt_preview_trade(const read_t *read, problem_t *problem) {
    const Hap__V1__PreviewTradeRequest *request = read->request;
    Hap__V1__OfferTradeRequest offer = HAP__V1__OFFER_TRADE_REQUEST__INIT;
    offer.round = request->round;
    offer.to = request->to;
    offer.give = request->give;
    offer.take = request->take;
    command_t command;
    TRY(read_try_command(read, &offer.base, &command, problem));

    Hap__V1__PreviewTradeResponse *reply = read->reply;
    SET_WARNINGS(reply,
                 hunt_trade_warnings(&hunt_state(read->match)->game, command.checked, command.seat,
                                     hunt_standing_order(read->match, command.seat), read->arena));
    return STATUS_OK;
}
