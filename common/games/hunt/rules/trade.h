/* Trades and gifts (T, E2). The caller keeps the offers, and decides who may accept them. */
#pragma once

#include "common/games/hunt/rules/order.h"
#include "common/games/log.h"

typedef struct {
    hand_t cards;
    move_cards_t moves;
    uint8_t cardinals[CARDINAL_COUNT];
    power_set_t powers;
    bool tome;
} hunt_items_t;

typedef struct {
    uint8_t from;
    uint8_t to;
    hunt_items_t give; /* What `from` hands over. */
    hunt_items_t take; /* What `to` hands over. */
} hunt_trade_t;

/* Reads the notation and judges nothing. A NULL message is nothing. */
MUST_CHECK status_t hunt_items_parse(const Hap__V1__Items *message, hunt_items_t *items,
                                     problem_t *problem);
Hap__V1__Items *hunt_items_message(const hunt_items_t *items, arena_t *arena);
bool hunt_items_are_empty(const hunt_items_t *items);

/* Whether there is anything but a tome. */
bool hunt_items_exceed_tome(const hunt_items_t *items);

/* Refuses cards and powers that the player does not hold. The problem is the player's secret. */
MUST_CHECK status_t hunt_items_check_held(const hunt_player_t *player, const hunt_items_t *items,
                                          problem_t *problem);

/* Takes what the player gives, and hands over all that they get but its Hap Cards. */
void hunt_items_swap(hunt_player_t *player, const hunt_items_t *gives, const hunt_items_t *gets);

/* A phrase for each item. As {parts} they read "SRB, move 2, cardinal NE and card-1", or "nothing",
 * and hunt_items_text() gives that text. */
phrase_t **hunt_items_parts(const hunt_items_t *items, arena_t *arena, size_t *count);
char *hunt_items_text(const hunt_items_t *items, arena_t *arena);

/* The same as hunt_items_parse() for both sides, and finds the two players by name. */
MUST_CHECK status_t hunt_trade_parse(const hunt_t *game, const Hap__V1__Trade *message,
                                     hunt_trade_t *trade, problem_t *problem);

/* Checks what is public (the phase, tomes) and the side of `seat`, who is one of the two. The
 * outcome and its sentence depend on no secret of the other's (T3): show them to `seat` alone. */
MUST_CHECK status_t hunt_trade_check(const hunt_t *game, const hunt_trade_t *trade, unsigned seat,
                                     problem_t *problem);

/* Checks both sides and moves everything, with a secret line for each party. The problem is for
 * `to`: if `from` cannot deliver, it says so and no more. */
MUST_CHECK status_t hunt_trade_apply(hunt_t *game, const hunt_trade_t *trade, rules_log_t *log,
                                     problem_t *problem);

/* Warns `seat` of what the trade would do to them: overpower them, jam their hand, spoil `bonus-2`
 * or their stored `order` (may be NULL). The warnings use no secret of the other player's, and name
 * no Hap Card to be received. There are none if hunt_trade_check() fails. */
phrases_t hunt_trade_warnings(const hunt_t *game, const hunt_trade_t *trade, unsigned seat,
                              const hunt_order_t *order, arena_t *arena);

/* Whether the trade would spoil a sound order of this party's, and if so why. */
bool hunt_trade_spoils(const hunt_t *game, const hunt_trade_t *trade, unsigned seat,
                       const hunt_order_t *order, problem_t *why);
