/* An order in the engine's form, and its conversion from and to the message. */
#pragma once

#include "common/games/hunt/rules/game.h"

/* The parts of an order, one bit each. A new part takes the next bit, and a row in order.c. */
typedef enum {
    ORDER_DIRECTION = 1 << 0,
    ORDER_MOVES = 1 << 1,
    ORDER_DISTANCE = 1 << 2,
    ORDER_STAY = 1 << 3,
    ORDER_KEEP_MOVES = 1 << 4,
    ORDER_SQUARE = 1 << 5,
    ORDER_TRANSFORM_FROM = 1 << 6,
    ORDER_TRANSFORM_TO = 1 << 7,
    ORDER_SHUFFLE = 1 << 8,
    ORDER_TAKE_MOVE = 1 << 9,
    ORDER_BONUS_MOVE = 1 << 10,
    ORDER_BONUS_CARD = 1 << 11,
    ORDER_DISABLE = 1 << 12,
    ORDER_ATTACK = 1 << 13,
    ORDER_TAKE_POWER = 1 << 14,
    ORDER_CHOSEN_CARD = 1 << 15,
    ORDER_MOVE_PARTS = ORDER_DIRECTION | ORDER_MOVES | ORDER_DISTANCE | ORDER_STAY,
} order_part_t;

enum { ORDER_PARTS_MAX = 32 };

/* A field means something only if its bit is in `parts`, so a zeroed struct is no order. */
typedef struct {
    uint32_t parts;
    uint8_t direction;
    uint8_t distance;
    move_cards_t moves;
    card_t square;
    card_t transform_from;
    card_t transform_to;
    uint8_t take_move;
    uint8_t bonus_move;
    card_t bonus_card;
    power_t disable;
    uint8_t attack; /* A seat. */
    power_t take_power;
    card_t chosen_card;
    hand_t shuffle;
} hunt_order_t;

/* Reads the notation and judges nothing: see hunt_order_check(). The problem starts with the
 * field's name. A NULL message is no order; `player`, `picks`, `start` and `to` are not read. */
MUST_CHECK status_t hunt_order_parse(const hunt_t *game, const Hap__V1__Order *message,
                                     hunt_order_t *order, problem_t *problem);

/* The same for a known player, and `to`, if it is given, must be where the move leads. */
MUST_CHECK status_t hunt_order_parse_for(const hunt_t *game, unsigned seat,
                                         const Hap__V1__Order *message, hunt_order_t *order,
                                         problem_t *problem);

/* The order in canonical notation, without `player`; NULL if it is no order. */
Hap__V1__Order *hunt_order_message(const hunt_t *game, const hunt_order_t *order, arena_t *arena);

/* The JSON name of one part, such as "takeMove". */
char *order_part_name(order_part_t part);

/* The part that has this name, ignoring letter case and outer spaces; or 0. */
unsigned order_part_named(const char *name);

/* `parts`, and the other parts that make no sense once these are removed. */
unsigned order_parts_with_dependants(unsigned parts);

/* Adds the parts of `set` to an order. A move replaces the whole move, and one award of `bonus-3`
 * the other. The fields of the parts that the result lacks are zeroed. */
void hunt_order_merge(hunt_order_t *order, const hunt_order_t *set);

/* The parts in which two orders differ. */
unsigned hunt_order_changes(const hunt_order_t *before, const hunt_order_t *after);

/* The order that makes a legal move. It points into `move`. */
Hap__V1__Order legal_move_order(const Hap__V1__LegalMove *move);
