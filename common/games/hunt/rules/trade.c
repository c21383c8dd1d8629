#include "common/games/hunt/rules/trade.h"

#include <string.h>

#include "common/base/message.h"
#include "common/games/hunt/powers/dispatch.h"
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

static bool has_more_than_tome(const hunt_items_t *items) {
    return items->powers || hand_size(&items->cards) || move_cards_size(&items->moves) ||
           cardinals_size(items->cardinals);
}

bool hunt_items_are_empty(const hunt_items_t *items) {
    return !items->tome && !has_more_than_tome(items);
}

char *hunt_items_text(const hunt_items_t *items, arena_t *arena) {
    const Hap__V1__Items *listed = hunt_items_message(items, arena);
    struct {
        size_t n_words;
        char **words;
    } all = {0};
    for (size_t i = 0; i < listed->n_cards; i++) ARENA_PUSH(arena, &all, words, listed->cards[i]);
    for (size_t i = 0; i < listed->n_moves; i++) {
        ARENA_PUSH(arena, &all, words, arena_printf(arena, "move %u", listed->moves[i]));
    }
    for (size_t i = 0; i < listed->n_cardinals; i++) {
        ARENA_PUSH(arena, &all, words, arena_printf(arena, "cardinal %s", listed->cardinals[i]));
    }
    for (size_t i = 0; i < listed->n_powers; i++) ARENA_PUSH(arena, &all, words, listed->powers[i]);
    if (listed->tome) ARENA_PUSH(arena, &all, words, "a tome");
    return names_text(all.words, all.n_words, arena);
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

/* T1, E2. */
static status_t check_tome(const hunt_t *game, side_t side, problem_t *problem) {
    if (!side.gives->tome) return STATUS_OK;
    if (game->phase > HUNT_PLACEMENT) {
        return problem_set(problem, STATUS_FAILED_PRECONDITION,
                           "a tome can change hands only before round 1; leave it out");
    }
    if (!game->players[side.seat].tome || game->players[side.other].tome) {
        return problem_set(
            problem, STATUS_FAILED_PRECONDITION,
            "a tome can go only from a player who holds one to a player who does not");
    }
    return STATUS_OK;
}

static status_t check_public(const hunt_t *game, const hunt_trade_t *trade, problem_t *problem) {
    if (trade->from == trade->to) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "a trade needs two different players");
    }
    if (hunt_items_are_empty(&trade->give) && hunt_items_are_empty(&trade->take)) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "the trade is empty; list cards, moves, cardinals, powers or a tome");
    }
    /* Items are read without a game, so they may name a power that is newer than its rules. */
    power_set_t newer = (trade->give.powers | trade->take.powers) & ~hunt_powers(game);
    if (newer)
        return power_parse_among(hunt_powers(game), power_name(powers_pop(&newer)), &(power_t){0},
                                 problem);
    if (game->phase == HUNT_FINISHED) {
        return problem_set(problem, STATUS_FAILED_PRECONDITION,
                           "trading ended at the last round's deadline");
    }
    if (game->phase < HUNT_PLACEMENT &&
        (has_more_than_tome(&trade->give) || has_more_than_tome(&trade->take))) {
        return problem_set(problem, STATUS_FAILED_PRECONDITION,
                           "trading opens with placement; until then only a tome can change hands");
    }
    TRY(check_tome(game, side_of(trade, trade->from), problem));
    return check_tome(game, side_of(trade, trade->to), problem);
}

static status_t refuse_unheld(const char *what, const char *name, problem_t *problem) {
    return problem_set(
        problem, STATUS_FAILED_PRECONDITION,
        "you do not hold the %s %s, or not as many; hand over only what you hold now", what, name);
}

static status_t check_side(const hunt_t *game, side_t side, problem_t *problem) {
    const hunt_player_t *player = &game->players[side.seat];
    card_t card = hand_lacks(&player->hand, &side.gives->cards);
    if (card != CARD_NONE) return refuse_unheld("Hap Card", card_name(card), problem);
    int value = move_cards_lack(&player->moves, &side.gives->moves);
    if (value >= 0) return refuse_unheld("move card", (char[]){(char)('0' + value), 0}, problem);
    for (int cardinal = 0; cardinal < CARDINAL_COUNT; cardinal++) {
        if (side.gives->cardinals[cardinal] > player->cardinals[cardinal]) {
            return refuse_unheld("cardinal card", cardinal_name(cardinal), problem);
        }
    }
    power_set_t unheld = side.gives->powers & ~player->powers;
    if (unheld) return refuse_unheld("power", power_name(powers_pop(&unheld)), problem);
    for (int kind = 0; kind < CARD_KINDS; kind++) {
        if (player->arriving[kind] + side.gets->cards.count[kind] <= UINT8_MAX) continue;
        return problem_set(problem, STATUS_FAILED_PRECONDITION,
                           "at most %d copies of a Hap Card can be on their way to one player",
                           UINT8_MAX);
    }
    plan_t plan;
    plan_init(&plan, game, side.seat, NULL);
    if (plan.traits.gives_no_gifts && hunt_items_are_empty(side.gets)) {
        return problem_set(problem, STATUS_FAILED_PRECONDITION,
                           "a restriction forbids you to give gifts; ask for something in return");
    }
    return STATUS_OK;
}

status_t hunt_trade_check(const hunt_t *game, const hunt_trade_t *trade, unsigned seat,
                          problem_t *problem) {
    TRY(check_public(game, trade, problem));
    return check_side(game, side_of(trade, seat), problem);
}

/* T2. Touches this side's player alone. */
static void exchange(hunt_t *game, side_t side, const logger_t *logger) {
    hunt_player_t *player = &game->players[side.seat];
    hand_remove(&player->hand, &side.gives->cards);
    for (int card = 0; card < CARD_KINDS; card++)
        player->arriving[card] += side.gets->cards.count[card];
    for (int value = 1; value <= MOVE_CARD_MAX; value++) {
        player->moves.count[value] +=
            side.gets->moves.count[value] - side.gives->moves.count[value];
    }
    for (int cardinal = 0; cardinal < CARDINAL_COUNT; cardinal++) {
        player->cardinals[cardinal] +=
            side.gets->cardinals[cardinal] - side.gives->cardinals[cardinal];
    }
    player->powers = (player->powers & ~side.gives->powers) | side.gets->powers;
    if (side.gives->tome || side.gets->tome) player->tome = side.gets->tome;
    if (side.gives->tome) player->gave_tome = true;
    if (logger->log) {
        arena_t *arena = logger->log->arena;
        tell(logger, side.seat, "trade", "gives %s %s and gets %s.", game->players[side.other].name,
             hunt_items_text(side.gives, arena), hunt_items_text(side.gets, arena));
    }
    powers_moves_changed(game, side.seat, hunt_enabled(game, side.seat), logger);
}

status_t hunt_trade_apply(hunt_t *game, const hunt_trade_t *trade, rules_log_t *log,
                          problem_t *problem) {
    TRY(hunt_trade_check(game, trade, trade->to, problem));
    if (check_side(game, side_of(trade, trade->from), NULL) != STATUS_OK) {
        return problem_set(problem, STATUS_FAILED_PRECONDITION,
                           "%s can no longer deliver this offer; ask for a new one",
                           game->players[trade->from].name);
    }
    logger_t logger = {log, game};
    exchange(game, side_of(trade, trade->from), &logger);
    exchange(game, side_of(trade, trade->to), &logger);
    game->spoiled |= powers_spoiled_by_trade(game, trade->give.powers | trade->take.powers);
    return STATUS_OK;
}

/* The game after this side of the trade, without what the other player knows of their powers. */
static void simulate_side(const hunt_t *game, side_t side, hunt_t *after) {
    *after = *game;
    for (power_set_t rest = side.gets->powers; rest;) {
        power_t power = powers_pop(&rest);
        after->off_through[power] = 0;
        after->uses[power] = 0;
    }
    after->spoiled &= ~side.gets->powers;
    if (powers_name_card(side.gets->powers)) after->chosen_card = CARD_NONE;
    exchange(after, side, &(logger_t){NULL, after});
}

char **hunt_trade_warnings(const hunt_t *game, const hunt_trade_t *trade, unsigned seat,
                           const hunt_order_t *order, arena_t *arena, size_t *count) {
    *count = 0;
    if (hunt_trade_check(game, trade, seat, NULL) != STATUS_OK) return NULL;
    hunt_t after;
    simulate_side(game, side_of(trade, seat), &after);
    size_t old_count;
    size_t new_count;
    char **old = hunt_warnings(game, seat, order, arena, &old_count);
    char **new = hunt_warnings(&after, seat, order, arena, &new_count);
    advice_t advice = {.arena = arena};
    for (size_t i = 0; i < new_count; i++) {
        size_t same = 0;
        while (same < old_count && strcmp(old[same], new[i]) != 0) same++;
        if (same == old_count)
            advice_warn(&advice, arena_printf(arena, "After this trade: %s", new[i]));
    }
    power_set_t spoiled = powers_spoiled_by_trade(game, trade->give.powers | trade->take.powers);
    while (spoiled) {
        advice_warn(&advice, arena_printf(arena, "This late a trade spoils %s for good.",
                                          power_name(powers_pop(&spoiled))));
    }
    *count = advice.n_warnings;
    return advice.warnings;
}
