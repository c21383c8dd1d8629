#include "common/games/hunt/bots/bot.h"

#include <string.h>

#include "common/games/bot.h"
#include "common/games/hunt/bots/orders.h"
#include "common/games/hunt/bots/trades.h"
#include "common/games/hunt/powers/definition.h"

/* Bots that all picked the best power would clash until the draft ran out, and then be dealt any
 * power, even one that jams their hand. So each adds random noise to its estimates, and more of it
 * as clashes repeat. */
static const uint32_t draft_noise[BOT_KIND_COUNT] = {
    [BOT_GREEDY] = 3 * WORTH_POINT, [BOT_EXPERT] = WORTH_POINT * 2 / 3};

static worth_t pick_worth(bot_kind_t kind, power_t power) {
    worth_t measured = power_def(power)->measured_tenths * WORTH_POINT / POINT_TENTHS;
    return kind == BOT_EXPERT && measured ? measured : power_worth(power);
}

static power_t pick_one(bot_kind_t kind, power_set_t legal, uint32_t round, random_t *random) {
    if (kind == BOT_RANDOM) return (power_t)random_bit(random, legal);
    uint32_t clashes = round > 1 ? round - 1 : 1;
    power_t best = POWER_NONE;
    worth_t best_worth = WORTH_LEAST;
    while (legal) {
        power_t power = powers_pop(&legal);
        worth_t noise = (worth_t)random_below(random, draft_noise[kind] * clashes * clashes);
        worth_t worth = pick_worth(kind, power);
        if (worth >= 0) worth += noise;
        if (worth <= best_worth) continue;
        best = power;
        best_worth = worth;
    }
    return best;
}

static Hap__V1__Entry *pick(arena_t *arena, const bot_situation_t *situation, random_t *random) {
    const Hap__V1__Player *you = situation->view->you;
    power_set_t legal = 0;
    if (!you->picks_owed || you->n_picks ||
        powers_parse(you->legal_picks, you->n_legal_picks, &legal, NULL) != STATUS_OK) {
        return NULL;
    }
    power_set_t picks = 0;
    for (uint32_t i = 0; i < you->picks_owed; i++) {
        if (!legal) return NULL;
        picks |= power_bit(pick_one(situation->kind, legal, situation->view->round, random));
        legal &= ~powers_categories(picks);
    }
    Hap__V1__PickPowersRequest *request = MESSAGE_NEW(arena, hap__v1__pick_powers_request);
    request->round = situation->view->round;
    request->picks = power_names(picks, arena, &request->n_picks);
    return BOT_ENTRY(arena, PICK_POWERS, pick_powers, request);
}

/* Tries a few squares only, so that bots with the same cards still spread out. */
static char *best_start(const Hap__V1__View *view, const lookahead_t *lookahead, random_t *random) {
    enum { SQUARES_TRIED = 6 };
    char *best = NULL;
    worth_t best_worth = WORTH_LEAST;
    for (int i = 0; i < SQUARES_TRIED; i++) {
        char *at = view->board[random_below(random, view->n_board)]->at;
        lookahead_t there = *lookahead;
        if (square_parse(at, &there.game.players[there.seat].at, NULL) != STATUS_OK) continue;
        worth_t worth = lookahead_worth(&there, LOOKAHEAD_ROUNDS);
        if (worth <= best_worth) continue;
        best = at;
        best_worth = worth;
    }
    return best;
}

/* `bonus-3`'s card is left to chance: no card is likelier than another to end in a hap. */
static Hap__V1__Entry *place(arena_t *arena, const bot_situation_t *situation,
                             const lookahead_t *lookahead, random_t *random) {
    const Hap__V1__View *view = situation->view;
    if (*view->you->start || !view->n_board) return NULL;
    Hap__V1__ChooseStartRequest *request = MESSAGE_NEW(arena, hap__v1__choose_start_request);
    request->at = situation->kind != BOT_RANDOM
                      ? best_start(view, lookahead, random)
                      : view->board[random_below(random, view->n_board)]->at;
    return BOT_ENTRY(arena, CHOOSE_START, choose_start, request);
}

static bool orders_equal(const Hap__V1__Order *left, const Hap__V1__Order *right) {
    buffer_t both = {0};
    message_pack(&left->base, &both);
    size_t half = both.size;
    message_pack(&right->base, &both);
    bool equal = both.size == 2 * half && memcmp(both.data, both.data + half, half) == 0;
    buffer_fini(&both);
    return equal;
}

static Hap__V1__Entry *order(arena_t *arena, const bot_situation_t *situation,
                             const lookahead_t *lookahead, random_t *random) {
    const Hap__V1__View *view = situation->view;
    hunt_order_t chosen;
    bool is_sound = view->you->order && lookahead_admits(lookahead, view->you->order, &chosen);
    /* Being asked again in a round means that a trade was made, so another order may be better. */
    if (is_sound && (situation->step <= 1 || situation->kind == BOT_RANDOM)) return NULL;

    chosen = situation->kind != BOT_RANDOM ? orders_best(arena, view, lookahead)
                                           : orders_any(arena, view, lookahead, random);
    Hap__V1__SubmitOrderRequest *request = MESSAGE_NEW(arena, hap__v1__submit_order_request);
    request->round = view->round;
    request->order = hunt_order_message(&lookahead->game, &chosen, arena);
    if (is_sound && orders_equal(request->order, view->you->order)) return NULL;
    return BOT_ENTRY(arena, SUBMIT_ORDER, submit_order, request);
}

Hap__V1__Entry *hunt_bot_act(arena_t *arena, const bot_situation_t *situation, random_t *random) {
    const Hap__V1__View *view = situation->view;
    bool is_placement = strcmp(view->phase, "placement") == 0;
    lookahead_t lookahead;
    bool is_on_board = (is_placement || strcmp(view->phase, "round") == 0) &&
                       lookahead_init(&lookahead, view, &random->key, arena);

    Hap__V1__Entry *entry =
        trades_answer(arena, situation, is_on_board ? &lookahead : NULL, random);
    if (entry) return entry;
    if (strcmp(view->phase, "draft") == 0) return pick(arena, situation, random);
    if (!is_on_board) return NULL;
    if (is_placement) return place(arena, situation, &lookahead, random);
    if (situation->step == 0 && situation->kind != BOT_RANDOM) {
        entry = trades_offer(arena, view, &lookahead);
    }
    return entry ? entry : order(arena, situation, &lookahead, random);
}
