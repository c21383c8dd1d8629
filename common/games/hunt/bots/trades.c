#include "common/games/hunt/bots/trades.h"

#include <string.h>

#include "common/games/bot.h"

/* Whoever proposes a swap, or gives away a power, gains by it. So breaking even is
 * not enough. */
enum {
    SWAP_GAIN_MIN = WORTH_POINT / 3,
    GIFT_GAIN_MIN = WORTH_POINT / 6,
    GIFT_HARM_MAX = WORTH_POINT / 6, /* The lookahead cannot tell a smaller loss from none. */
    OFFER_EVERY_ROUNDS = 3,
    UNJAMMING_CARDS = 2,
};

/* What the position is worth after the trade, or WORTH_LEAST if the trade is impossible. */
static worth_t worth_after(const lookahead_t *lookahead, const hunt_trade_t *trade,
                           unsigned rounds) {
    lookahead_t after = *lookahead;
    bool is_giver = trade->from == lookahead->seat;
    const hunt_items_t *theirs = is_giver ? &trade->take : &trade->give;
    hunt_player_t *rival = &after.game.players[is_giver ? trade->to : trade->from];
    for (unsigned seat = 0; seat < after.game.player_count; seat++) {
        if (seat != lookahead->seat) after.game.players[seat].powers &= ~theirs->powers;
    }
    rival->hand = theirs->cards;
    rival->moves = theirs->moves;
    /* The model's guess at a rival's powers must not forbid what the rival has really offered. */
    power_set_t guessed = rival->powers;
    rival->powers = theirs->powers;
    memcpy(rival->cardinals, theirs->cardinals, sizeof rival->cardinals);
    if (hunt_trade_apply(&after.game, trade, NULL, NULL) != STATUS_OK) return WORTH_LEAST;
    rival->powers |= guessed;
    /* Without cardinal cards the rival stands still, as the model assumes. */
    memset(rival->cardinals, 0, sizeof rival->cardinals);
    return lookahead_worth(&after, rounds);
}

/* Reads an offer's terms, with a guess for each card that is face down. */
static bool read_terms(arena_t *arena, const lookahead_t *lookahead, const Hap__V1__Offer *offer,
                       random_t *random, hunt_trade_t *trade) {
    Hap__V1__Trade *terms = message_copy(arena, &offer->trade->base);
    for (size_t i = 0; terms->give && i < terms->give->n_cards; i++) {
        if (terms->give->cards[i][0] != '?') continue;
        terms->give->cards[i] = card_name((card_t)random_below(random, FACE_COUNT));
    }
    return hunt_trade_parse(&lookahead->game, terms, trade, NULL) == STATUS_OK;
}

/* Whether the seat could hand over `cards` and still honour its own open offers. */
static bool can_spare(const Hap__V1__View *view, const lookahead_t *lookahead, hand_t cards) {
    for (size_t i = 0; i < view->n_offers; i++) {
        const Hap__V1__Trade *trade = view->offers[i]->trade;
        hunt_items_t promised;
        if (strcmp(trade->from, view->you->name) == 0 &&
            hunt_items_parse(trade->give, &promised, NULL) == STATUS_OK) {
            hand_add(&cards, &promised.cards);
        }
    }
    return hand_lacks(&lookahead->game.players[lookahead->seat].hand, &cards) == CARD_NONE;
}

static bool wants(arena_t *arena, const bot_situation_t *situation, const lookahead_t *lookahead,
                  const Hap__V1__Offer *offer, random_t *random) {
    hunt_trade_t trade;
    if (!lookahead || !read_terms(arena, lookahead, offer, random, &trade)) return false;
    hunt_items_t other_things = trade.take;
    other_things.cards = (hand_t){0};
    if (!hunt_items_are_empty(&other_things) || trade.give.tome ||
        hand_size(&trade.take.cards) > hand_size(&trade.give.cards) ||
        !can_spare(situation->view, lookahead, trade.take.cards)) {
        return false;
    }
    bool is_gift = hunt_items_are_empty(&trade.take);
    other_things = trade.give;
    other_things.cards = (hand_t){0};
    bool is_cards_only = hunt_items_are_empty(&other_things);
    if (is_gift && is_cards_only) return true;
    if (situation->kind == BOT_RANDOM) return is_cards_only && random_below(random, 2);

    if (!is_cards_only && offer->n_warnings) return false;
    /* Move cards and cardinal cards only add to the choice of moves, so a gift of them is taken
     * unless it does harm, as by putting off a refill. */
    bool is_harmless_kind = is_gift && !trade.give.powers;
    /* Until it has a square, a bot cannot tell what moves and powers would do for it. */
    if (situation->view->round == 0) return is_harmless_kind;
    worth_t gain_min = is_harmless_kind ? -GIFT_HARM_MAX : is_gift ? GIFT_GAIN_MIN : SWAP_GAIN_MIN;
    return worth_after(lookahead, &trade, LOOKAHEAD_ROUNDS) >=
           lookahead_worth(lookahead, LOOKAHEAD_ROUNDS) + gain_min;
}

Hap__V1__Entry *trades_answer(arena_t *arena, const bot_situation_t *situation,
                              const lookahead_t *lookahead, random_t *random) {
    const Hap__V1__View *view = situation->view;
    for (size_t i = 0; i < view->n_offers; i++) {
        const Hap__V1__Offer *offer = view->offers[i];
        if (strcmp(offer->trade->to, view->you->name) != 0) continue;
        if (wants(arena, situation, lookahead, offer, random)) {
            Hap__V1__AcceptTradeRequest *accept = MESSAGE_NEW(arena, hap__v1__accept_trade_request);
            accept->round = view->round;
            accept->offer_id = offer->id;
            return BOT_ENTRY(arena, ACCEPT_TRADE, accept_trade, accept);
        }
        Hap__V1__DeclineTradeRequest *decline = MESSAGE_NEW(arena, hap__v1__decline_trade_request);
        decline->round = view->round;
        decline->offer_id = offer->id;
        return BOT_ENTRY(arena, DECLINE_TRADE, decline_trade, decline);
    }
    return NULL;
}

/* Fills in the card to pay with; false if no price leaves enough gain. */
static bool choose_price(const lookahead_t *lookahead, hunt_trade_t *trade) {
    const hand_t *hand = &lookahead->game.players[lookahead->seat].hand;
    worth_t best_worth = lookahead_worth(lookahead, 1) + SWAP_GAIN_MIN;
    hunt_trade_t tried = *trade;
    for (unsigned card = 0; card < CARD_KINDS; card++) {
        if (!hand->count[card] || trade->take.cards.count[card]) continue;
        tried.give.cards = (hand_t){0};
        tried.give.cards.count[card] = 1;
        worth_t worth = worth_after(lookahead, &tried, 1);
        if (worth <= best_worth) continue;
        best_worth = worth;
        *trade = tried;
    }
    return !hunt_items_are_empty(&trade->give);
}

static Hap__V1__Entry *offer_entry(arena_t *arena, const Hap__V1__View *view,
                                   const hunt_trade_t *trade) {
    Hap__V1__OfferTradeRequest *request = MESSAGE_NEW(arena, hap__v1__offer_trade_request);
    request->round = view->round;
    request->to = view->seats[trade->to]->name;
    request->give = hunt_items_message(&trade->give, arena);
    request->take = hunt_items_message(&trade->take, arena);
    return BOT_ENTRY(arena, OFFER_TRADE, offer_trade, request);
}

/* Plans a gift of the move cards that block the refill, with Hap Cards as a reward. Each attempt
 * goes to the next rival. Returns false if the hand is not jammed, or the gift would not help. */
static bool plan_unjamming(const Hap__V1__View *view, const lookahead_t *lookahead,
                           hunt_trade_t *trade) {
    if (strcmp(view->you->control, "none") != 0) return false;
    const hunt_player_t *player = &lookahead->game.players[lookahead->seat];
    unsigned count = lookahead->game.player_count;
    unsigned offset = view->round / OFFER_EVERY_ROUNDS % (count - 1);
    *trade = (hunt_trade_t){.from = lookahead->seat, .to = (lookahead->seat + 1 + offset) % count};
    trade->give.moves = player->moves;
    for (unsigned card = 0, left = UNJAMMING_CARDS; card < CARD_KINDS && left; card++) {
        trade->give.cards.count[card] = player->hand.count[card] > 0;
        left -= trade->give.cards.count[card];
    }
    return worth_after(lookahead, trade, 1) > lookahead_worth(lookahead, 1) + WORTH_POINT;
}

Hap__V1__Entry *trades_offer(arena_t *arena, const Hap__V1__View *view,
                             const lookahead_t *lookahead) {
    /* Each bot offers only in every third round, so that together they do not pester a person. */
    if ((view->round + lookahead->seat) % OFFER_EVERY_ROUNDS != 0) return NULL;
    hunt_trade_t gift;
    if (plan_unjamming(view, lookahead, &gift)) return offer_entry(arena, view, &gift);
    face_set_t wanted = haps_thirds(&lookahead->game.players[lookahead->seat].hand);
    for (size_t i = 0; i < view->n_last_update; i++) {
        const Hap__V1__LogLine *line = view->last_update[i];
        unsigned rival;
        card_t card;
        if (strcmp(line->kind, "collect") != 0 || line->n_cards != 1 ||
            hunt_seat_parse(&lookahead->game, line->player, &rival, NULL) != STATUS_OK ||
            rival == lookahead->seat || face_parse(line->cards[0], &card, NULL) != STATUS_OK ||
            !(wanted >> card & 1)) {
            continue;
        }
        hunt_trade_t trade = {.from = lookahead->seat, .to = rival};
        trade.take.cards.count[card] = 1;
        if (choose_price(lookahead, &trade)) return offer_entry(arena, view, &trade);
    }
    return NULL;
}
