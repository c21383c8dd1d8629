#include "common/games/hunt/rules/trade.h"

#include <string.h>

#include "common/base/message.h"
#include "common/games/hunt/powers/dispatch.h"
#include "common/games/hunt/rules/judge.h"
#include "common/games/hunt/rules/lists.h"
#include "common/games/hunt/rules/view.h"

/* A trade as one of its parties sees it. */
typedef struct {
    unsigned seat;
    unsigned other;
    const hunt_items_t *gives;
    const hunt_items_t *gets;
} side_t;

static side_t side_of(const hunt_trade_t *trade, unsigned seat) {
    return seat == trade->from ? (side_t){seat, trade->to, &trade->give, &trade->take}
                               : (side_t){seat, trade->from, &trade->take, &trade->give};
}

status_t hunt_items_parse(const Hap__V1__Items *message, hunt_items_t *items, problem_t *problem) {
    hunt_items_t parsed = {0};
    if (message) {
        TRY_FIELD(hand_parse(message->cards, message->n_cards, &parsed.cards, problem), "cards");
        TRY_FIELD(move_cards_parse(message->moves, message->n_moves, &parsed.moves, problem),
                  "moves");
        TRY_FIELD(
            cardinals_parse(message->cardinals, message->n_cardinals, parsed.cardinals, problem),
            "cardinals");
        TRY_FIELD(powers_parse(message->powers, message->n_powers, &parsed.powers, problem),
                  "powers");
        parsed.tome = message->tome;
    }
    *items = parsed;
    return STATUS_OK;
}

Hap__V1__Items *hunt_items_message(const hunt_items_t *items, arena_t *arena) {
    Hap__V1__Items *message = MESSAGE_NEW(arena, hap__v1__items);
    message->cards = hand_names(&items->cards, arena, &message->n_cards);
    message->moves = move_cards_values(&items->moves, arena, &message->n_moves);
    message->cardinals = cardinal_names(items->cardinals, false, arena, &message->n_cardinals);
    message->powers = power_names(items->powers, arena, &message->n_powers);
    message->tome = items->tome;
    return message;
}

bool hunt_items_exceed_tome(const hunt_items_t *items) {
    return items->powers || hand_size(&items->cards) || move_cards_size(&items->moves) ||
           cardinals_size(items->cardinals);
}

bool hunt_items_are_empty(const hunt_items_t *items) {
    return !items->tome && !hunt_items_exceed_tome(items);
}

phrase_t **hunt_items_parts(const hunt_items_t *items, arena_t *arena, size_t *count) {
    const Hap__V1__Items *all = hunt_items_message(items, arena);
    *count = all->n_cards + all->n_moves + all->n_cardinals + all->n_powers + all->tome;
    phrase_t **parts = ARENA_ARRAY(arena, phrase_t *, *count);
    phrase_t **end = parts;
    for (size_t i = 0; i < all->n_cards; i++)
        *end++ = PHRASE_NEW(arena, KEY_HUNT_ITEM_CARD, .card = all->cards[i]);
    for (size_t i = 0; i < all->n_moves; i++)
        *end++ = PHRASE_NEW(arena, KEY_HUNT_ITEM_MOVE, .n_moves = 1, .moves = &all->moves[i]);
    for (size_t i = 0; i < all->n_cardinals; i++)
        *end++ = PHRASE_NEW(arena, KEY_HUNT_ITEM_CARDINAL, .direction = all->cardinals[i]);
    for (size_t i = 0; i < all->n_powers; i++)
        *end++ = PHRASE_NEW(arena, KEY_HUNT_ITEM_POWER, .power = all->powers[i]);
    if (all->tome) *end = PHRASE_NEW(arena, KEY_HUNT_ITEM_TOME);
    return parts;
}

char *hunt_items_text(const hunt_items_t *items, arena_t *arena) {
    params_t *params = PARAMS();
    params->parts = hunt_items_parts(items, arena, &params->n_parts);
    return phrase_text(arena, KEY_HUNT_ITEM_LIST, params);
}

status_t hunt_items_check_held(const hunt_player_t *player, const hunt_items_t *items,
                               problem_t *problem) {
    card_t card = hand_lacks(&player->hand, &items->cards);
    if (card != CARD_NONE)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_TRADE_CARD_NOT_HELD,
                      .card = card_name(card));
    int value = move_cards_lack(&player->moves, &items->moves);
    if (value >= 0)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_TRADE_MOVE_NOT_HELD,
                      .n_moves = 1, .moves = move_cards_from(value));
    for (int cardinal = 0; cardinal < CARDINAL_COUNT; cardinal++) {
        if (items->cardinals[cardinal] > player->cardinals[cardinal])
            return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_TRADE_CARDINAL_NOT_HELD,
                          .direction = cardinal_name(cardinal));
    }
    power_set_t unheld = items->powers & ~player->powers;
    if (unheld)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_TRADE_POWER_NOT_HELD,
                      .power = power_name(powers_pop(&unheld)));
    return STATUS_OK;
}

void hunt_items_swap(hunt_player_t *player, const hunt_items_t *gives, const hunt_items_t *gets) {
    hand_remove(&player->hand, &gives->cards);
    for (int value = 1; value <= MOVE_CARD_MAX; value++)
        player->moves.count[value] += gets->moves.count[value] - gives->moves.count[value];
    for (int cardinal = 0; cardinal < CARDINAL_COUNT; cardinal++)
        player->cardinals[cardinal] += gets->cardinals[cardinal] - gives->cardinals[cardinal];
    player->powers = (player->powers & ~gives->powers) | gets->powers;
    if (gives->tome || gets->tome) player->tome = gets->tome;
}

status_t hunt_trade_parse(const hunt_t *game, const Hap__V1__Trade *message, hunt_trade_t *trade,
                          problem_t *problem) {
    unsigned from = 0;
    unsigned to = 0;
    TRY_FIELD(hunt_seat_parse(game, message->from, &from, problem), "from");
    TRY_FIELD(hunt_seat_parse(game, message->to, &to, problem), "to");
    hunt_trade_t parsed = {.from = from, .to = to};
    TRY_WITHIN(hunt_items_parse(message->give, &parsed.give, problem), "give");
    TRY_WITHIN(hunt_items_parse(message->take, &parsed.take, problem), "take");
    *trade = parsed;
    return STATUS_OK;
}

/* A tome changes hands only before round 1, and nobody holds two (T1, E2). */
static status_t check_tome(const hunt_t *game, side_t side, problem_t *problem) {
    if (!side.gives->tome) return STATUS_OK;
    if (game->phase > HUNT_PLACEMENT)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_TRADE_TOME_TOO_LATE);
    if (!game->players[side.seat].tome || game->players[side.other].tome)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_TRADE_TOME_HOLDERS);
    return STATUS_OK;
}

static status_t check_public(const hunt_t *game, const hunt_trade_t *trade, problem_t *problem) {
    if (trade->from == trade->to)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_TRADE_SAME_PLAYER, .field = "to");
    if (game->players[trade->from].frozen || game->players[trade->to].frozen) {
        bool is_to = game->players[trade->to].frozen;
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_FROZEN_TARGET,
                      .field = is_to ? "to" : "from",
                      .player = game->players[is_to ? trade->to : trade->from].name);
    }
    if (hunt_items_are_empty(&trade->give) && hunt_items_are_empty(&trade->take))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_TRADE_EMPTY);
    /* Items are read without a game, so they may name a power that is newer than its rules. */
    power_set_t newer = (trade->give.powers | trade->take.powers) & ~hunt_powers(game);
    if (newer)
        return power_parse_among(hunt_powers(game), power_name(powers_pop(&newer)), &(power_t){0},
                                 problem);
    if (game->phase == HUNT_FINISHED)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_TRADE_ENDED);
    if (game->phase < HUNT_PLACEMENT &&
        (hunt_items_exceed_tome(&trade->give) || hunt_items_exceed_tome(&trade->take)))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_TRADE_NOT_OPEN);
    TRY(check_tome(game, side_of(trade, trade->from), problem));
    return check_tome(game, side_of(trade, trade->to), problem);
}

static status_t check_side(const hunt_t *game, side_t side, problem_t *problem) {
    const hunt_player_t *player = &game->players[side.seat];
    TRY(hunt_items_check_held(player, side.gives, problem));
    for (int kind = 0; kind < CARD_KINDS; kind++) {
        if (player->arriving[kind] + side.gets->cards.count[kind] <= UINT8_MAX) continue;
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_TRADE_TOO_MANY_COPIES,
                      .max = UINT8_MAX);
    }
    plan_t plan;
    plan_init(&plan, game, side.seat, NULL);
    if (plan.traits[TRAIT_GIVES_NO_GIFTS] && hunt_items_are_empty(side.gets))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_TRADE_GIFTS_BARRED,
                      .power = plan.traits[TRAIT_GIVES_NO_GIFTS]);
    return STATUS_OK;
}

status_t hunt_trade_check(const hunt_t *game, const hunt_trade_t *trade, unsigned seat,
                          problem_t *problem) {
    TRY(check_public(game, trade, problem));
    return check_side(game, side_of(trade, seat), problem);
}

/* Applies one side of a trade, and changes no other player (T2). */
static void exchange(hunt_t *game, side_t side, const logger_t *logger) {
    hunt_player_t *player = &game->players[side.seat];
    hunt_items_swap(player, side.gives, side.gets);
    for (int card = 0; card < CARD_KINDS; card++)
        player->arriving[card] += side.gets->cards.count[card];
    if (side.gives->tome) player->gave_tome = true;
    if (logger->log) {
        params_t *params = PARAMS(.other_player = game->players[side.other].name);
        params->parts = hunt_items_parts(side.gives, logger->log->arena, &params->n_parts);
        params->other_parts =
            hunt_items_parts(side.gets, logger->log->arena, &params->n_other_parts);
        logger_add(logger, true, side.seat, "trade", KEY_HUNT_TRADE_MADE, params);
    }
    powers_moves_changed(game, side.seat, hunt_enabled(game, side.seat), logger);
}

status_t hunt_trade_apply(hunt_t *game, const hunt_trade_t *trade, rules_log_t *log,
                          problem_t *problem) {
    TRY(hunt_trade_check(game, trade, trade->to, problem));
    if (check_side(game, side_of(trade, trade->from), NULL) != STATUS_OK)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_TRADE_CANNOT_DELIVER,
                      .player = game->players[trade->from].name);
    logger_t logger = {log, game};
    exchange(game, side_of(trade, trade->from), &logger);
    exchange(game, side_of(trade, trade->to), &logger);
    game->spoiled |= powers_spoiled_by_trade(game, trade->give.powers | trade->take.powers);
    return STATUS_OK;
}

/* Makes the game as it would be after this side of the trade. The state of the powers received is
 * the other player's secret, so it is left out. */
static void simulate_side(const hunt_t *game, side_t side, hunt_t *after) {
    *after = *game;
    hunt_renew_powers(after, side.gets->powers);
    exchange(after, side, &(logger_t){NULL, after});
}

phrases_t hunt_trade_warnings(const hunt_t *game, const hunt_trade_t *trade, unsigned seat,
                              const hunt_order_t *order, arena_t *arena) {
    phrases_t warnings = {.arena = arena};
    if (hunt_trade_check(game, trade, seat, NULL) != STATUS_OK) return warnings;
    hunt_t after;
    simulate_side(game, side_of(trade, seat), &after);
    phrases_t old = hunt_warnings(game, seat, order, arena);
    phrases_t new = hunt_warnings(&after, seat, order, arena);
    for (size_t i = 0; i < new.count; i++) {
        size_t same = 0;
        while (same < old.count && strcmp(old.texts[same], new.texts[i]) != 0) same++;
        if (same == old.count)
            PHRASES_ADD(&warnings, KEY_HUNT_WARNING_AFTER_TRADE, .cause = new.phrases[i]);
    }
    power_set_t spoiled = powers_spoiled_by_trade(game, trade->give.powers | trade->take.powers);
    while (spoiled)
        PHRASES_ADD(&warnings, KEY_HUNT_WARNING_TRADE_SPOILS,
                    .power = power_name(powers_pop(&spoiled)));
    return warnings;
}

static status_t check_order_so_far(const hunt_t *game, unsigned seat, const hunt_order_t *order,
                                   problem_t *problem) {
    return order->parts & ORDER_MOVE_PARTS ? hunt_order_check(game, seat, order, problem)
                                           : hunt_extras_check(game, seat, order, problem);
}

bool hunt_trade_spoils(const hunt_t *game, const hunt_trade_t *trade, unsigned seat,
                       const hunt_order_t *order, problem_t *why) {
    if (hunt_trade_check(game, trade, seat, NULL) != STATUS_OK ||
        check_order_so_far(game, seat, order, NULL) != STATUS_OK)
        return false;
    hunt_t after;
    simulate_side(game, side_of(trade, seat), &after);
    return check_order_so_far(&after, seat, order, why) != STATUS_OK;
}
