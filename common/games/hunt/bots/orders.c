#include "common/games/hunt/bots/orders.h"

#include <string.h>

#include "common/base/message.h"

/* An extra is ordered only if it adds at least this much worth. */
enum { EXTRA_GAIN_MIN = 8 };

static const Hap__V1__Choice *find_choice(const Hap__V1__Player *you, order_part_t part) {
    for (size_t i = 0; i < you->n_choices; i++) {
        if (strcmp(you->choices[i]->field, order_part_name(part)) == 0) return you->choices[i];
    }
    return NULL;
}

/* Sets one extra from an option's text. */
static void set_extra(arena_t *arena, Hap__V1__Order *order, order_part_t part, char *option) {
    uint32_t digit = (uint32_t)(option[0] - '0');
    if (part == ORDER_KEEP_MOVES) order->keep_moves = true;
    if (part == ORDER_SQUARE) order->square = option;
    if (part == ORDER_TRANSFORM_FROM) order->transform_from = option;
    if (part == ORDER_TRANSFORM_TO) order->transform_to = option;
    if (part == ORDER_TAKE_MOVE) order->take_move = digit;
    if (part == ORDER_BONUS_MOVE) order->bonus_move = digit;
    if (part == ORDER_BONUS_CARD) order->bonus_card = option;
    if (part == ORDER_DISABLE) order->disable = option;
    if (part == ORDER_ATTACK) order->attack = option;
    if (part == ORDER_TAKE_POWER) order->take_power = option;
    if (part == ORDER_SHUFFLE) {
        order->shuffle = arena_copy(arena, &option, sizeof option);
        order->n_shuffle = 1;
    }
}

static size_t option_count(const Hap__V1__Choice *choice) {
    return !choice ? 0 : choice->n_options ? choice->n_options : 1;
}

/* A switch has no options, and one way to be set. */
static char *option_at(const Hap__V1__Choice *choice, size_t index) {
    return choice->n_options ? choice->options[index] : "";
}

typedef struct {
    arena_t *arena;
    const Hap__V1__View *view;
    const lookahead_t *lookahead;
    hunt_order_t order; /* The best so far, and always legal. */
} search_t;

static Hap__V1__Order search_message(const search_t *search) {
    return *hunt_order_message(&search->lookahead->game, &search->order, search->arena);
}

/* Adds an extra, if the order stays valid with it. */
static void add(search_t *search, Hap__V1__Order message, order_part_t part, char *option) {
    hunt_order_t order;
    set_extra(search->arena, &message, part, option);
    if (lookahead_admits(search->lookahead, &message, &order)) search->order = order;
}

/* Tries `base` with each option of one extra, and keeps the best if it beats `*to_beat`. */
static void try_options(search_t *search, const Hap__V1__Order *base, order_part_t part,
                        unsigned rounds, worth_t *to_beat) {
    const Hap__V1__Choice *choice = find_choice(search->view->you, part);
    for (size_t i = 0; i < option_count(choice); i++) {
        Hap__V1__Order message = *base;
        set_extra(search->arena, &message, part, option_at(choice, i));
        hunt_order_t order;
        if (!lookahead_admits(search->lookahead, &message, &order)) continue;
        worth_t worth = lookahead_order_worth(search->lookahead, &order, rounds);
        if (worth <= *to_beat) continue;
        *to_beat = worth;
        search->order = order;
    }
}

static void improve(search_t *search, order_part_t part, unsigned rounds) {
    enum { CARDS_TRIED_MAX = 8 };
    const Hap__V1__Choice *choice = find_choice(search->view->you, part);
    if (!choice) return;
    worth_t to_beat =
        lookahead_order_worth(search->lookahead, &search->order, rounds) + EXTRA_GAIN_MIN;
    Hap__V1__Order base = search_message(search);
    if (part != ORDER_TRANSFORM_FROM) {
        try_options(search, &base, part, rounds, &to_beat);
        return;
    }
    for (size_t i = 0; i < choice->n_options && i < CARDS_TRIED_MAX; i++) {
        base.transform_from = choice->options[i];
        try_options(search, &base, ORDER_TRANSFORM_TO, rounds, &to_beat);
    }
}

/* The lookahead does not value harm to rivals, so attacks and disabling follow fixed rules. */
static void add_attacks(search_t *search) {
    const Hap__V1__View *view = search->view;
    const Hap__V1__Choice *attack = find_choice(view->you, ORDER_ATTACK);
    /* An attack pays against a lone rival, or when the bot has no points to lose. */
    if (attack && attack->n_options && (view->n_seats == 2 || view->you->score < 0.5)) {
        add(search, search_message(search), ORDER_ATTACK,
            attack->options[view->round % attack->n_options]);
    }
    /* If bonus-1 is disabled in the last round but one, it pays nothing at the end. */
    char *prize = "bonus-1";
    bool is_own = false;
    for (size_t i = 0; i < view->you->n_powers; i++) is_own |= !strcmp(view->you->powers[i], prize);
    if (find_choice(view->you, ORDER_DISABLE) && !is_own &&
        view->round + 1 == search->lookahead->game.last_round) {
        add(search, search_message(search), ORDER_DISABLE, prize);
    }
}

hunt_order_t orders_best(arena_t *arena, const Hap__V1__View *view, const lookahead_t *lookahead) {
    search_t search = {arena, view, lookahead, lookahead_best_move(lookahead, LOOKAHEAD_ROUNDS)};
    /* Hap Cards can score in this update, but move cards help only in the next. */
    improve(&search, ORDER_BONUS_CARD, 1);
    improve(&search, ORDER_SQUARE, 1);
    improve(&search, ORDER_TRANSFORM_FROM, 1);
    improve(&search, ORDER_SHUFFLE, 1);
    improve(&search, ORDER_TAKE_POWER, 1);
    improve(&search, ORDER_TAKE_MOVE, LOOKAHEAD_ROUNDS);
    improve(&search, ORDER_KEEP_MOVES, LOOKAHEAD_ROUNDS);
    add_attacks(&search);
    return search.order;
}

hunt_order_t orders_any(arena_t *arena, const Hap__V1__View *view, const lookahead_t *lookahead,
                        random_t *random) {
    const Hap__V1__Player *you = view->you;
    search_t search = {arena, view, lookahead, {.parts = ORDER_STAY}};
    if (you->n_legal_moves) {
        const Hap__V1__LegalMove *move = you->legal_moves[random_below(random, you->n_legal_moves)];
        Hap__V1__Order message = legal_move_order(move);
        hunt_order_t order;
        if (lookahead_admits(lookahead, &message, &order)) search.order = order;
    }
    for (unsigned part = ORDER_KEEP_MOVES; part <= ORDER_TAKE_POWER; part <<= 1) {
        const Hap__V1__Choice *choice = find_choice(you, part);
        if (!choice || random_below(random, choice->expires ? 2 : 5) != 0) continue;
        Hap__V1__Order message = search_message(&search);
        if (part == ORDER_TRANSFORM_FROM) {
            message.transform_to = card_name((card_t)random_below(random, FACE_COUNT));
        }
        add(&search, message, part, option_at(choice, random_below(random, option_count(choice))));
    }
    return search.order;
}
