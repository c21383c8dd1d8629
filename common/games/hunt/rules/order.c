#include "common/games/hunt/rules/order.h"

#include <stddef.h>
#include <string.h>
#include <strings.h>

#include "common/base/memory.h"
#include "common/base/message.h"

/* VALUE_OTHER is a list or a switch, which has code of its own below. Every other value is a byte
 * in the order, and text or a number in the message. */
typedef enum {
    VALUE_OTHER,
    VALUE_DIRECTION,
    VALUE_CARD,
    VALUE_POWER,
    VALUE_PLAYER,
    VALUE_NUMBER
} value_t;

typedef struct {
    char *name;
    value_t value;
    size_t size; /* In hunt_order_t, where a switch has no field. */
    size_t order_offset;
    size_t message_offset;
} field_t;

#define FIELD(name, value, member)                                                                 \
    {                                                                                              \
        name, value, sizeof((hunt_order_t){0}.member), offsetof(hunt_order_t, member),             \
            offsetof(Hap__V1__Order, member)                                                       \
    }

/* A row for each bit of order_part_t, from the lowest. */
static const field_t fields[] = {
    FIELD("direction", VALUE_DIRECTION, direction),
    FIELD("moves", VALUE_OTHER, moves),
    FIELD("distance", VALUE_NUMBER, distance),
    {"stay"},
    {"keepMoves"},
    FIELD("square", VALUE_CARD, square),
    FIELD("transformFrom", VALUE_CARD, transform_from),
    FIELD("transformTo", VALUE_CARD, transform_to),
    FIELD("shuffle", VALUE_OTHER, shuffle),
    FIELD("takeMove", VALUE_NUMBER, take_move),
    FIELD("bonusMove", VALUE_NUMBER, bonus_move),
    FIELD("bonusCard", VALUE_CARD, bonus_card),
    FIELD("disable", VALUE_POWER, disable),
    FIELD("attack", VALUE_PLAYER, attack),
    FIELD("takePower", VALUE_POWER, take_power),
    FIELD("chosenCard", VALUE_CARD, chosen_card),
};
_Static_assert(COUNT_OF(fields) <= ORDER_PARTS_MAX, "each part needs a bit");

static unsigned part_of(const field_t *field) {
    return 1U << (field - fields);
}

char *order_part_name(order_part_t part) {
    return fields[__builtin_ctz(part)].name;
}

unsigned order_part_named(const char *name) {
    word_t word = notation_word(name);
    for (const field_t *field = fields; field < fields + COUNT_OF(fields); field++)
        if (strcasecmp(word.text, field->name) == 0) return part_of(field);
    return 0;
}

unsigned order_parts_with_dependants(unsigned parts) {
    unsigned transform = ORDER_TRANSFORM_FROM | ORDER_TRANSFORM_TO;
    if (parts & transform) parts |= transform;
    return parts & ORDER_TAKE_POWER ? parts | ORDER_CHOSEN_CARD : parts;
}

void hunt_order_merge(hunt_order_t *order, const hunt_order_t *set) {
    unsigned award = ORDER_BONUS_MOVE | ORDER_BONUS_CARD;
    if (set->parts & ORDER_MOVE_PARTS) order->parts &= ~ORDER_MOVE_PARTS;
    if (set->parts & award) order->parts &= ~award;
    if ((set->parts & ORDER_TAKE_POWER) && set->take_power != order->take_power)
        order->parts &= ~ORDER_CHOSEN_CARD;
    order->parts |= set->parts;
    for (const field_t *field = fields; field < fields + COUNT_OF(fields); field++) {
        char *value = (char *)order + field->order_offset;
        if (set->parts & part_of(field))
            memcpy(value, (const char *)set + field->order_offset, field->size);
        if (!(order->parts & part_of(field))) memset(value, 0, field->size);
    }
}

unsigned hunt_order_changes(const hunt_order_t *before, const hunt_order_t *after) {
    unsigned parts = before->parts ^ after->parts;
    for (const field_t *field = fields; field < fields + COUNT_OF(fields); field++)
        if (memcmp((const char *)before + field->order_offset,
                   (const char *)after + field->order_offset, field->size) != 0)
            parts |= part_of(field);
    return parts;
}

static status_t parse_text(const hunt_t *game, value_t value, const char *text, uint8_t *byte,
                           problem_t *problem) {
    if (value == VALUE_CARD) return card_parse(text, byte, problem);
    if (value == VALUE_POWER) return power_parse_among(hunt_powers(game), text, byte, problem);
    if (value == VALUE_PLAYER) {
        unsigned seat = 0;
        TRY(hunt_seat_parse(game, text, &seat, problem));
        *byte = seat;
        return STATUS_OK;
    }
    direction_t direction = DIRECTION_N;
    TRY(direction_parse(text, &direction, problem));
    *byte = direction;
    return STATUS_OK;
}

static status_t parse_field(const hunt_t *game, const field_t *field, const Hap__V1__Order *message,
                            hunt_order_t *order, problem_t *problem) {
    if (field->value == VALUE_OTHER) return STATUS_OK;
    const void *source = (const char *)message + field->message_offset;
    uint8_t *byte = (uint8_t *)order + field->order_offset;
    if (field->value == VALUE_NUMBER) {
        uint32_t number = *(const uint32_t *)source;
        if (number == 0) return STATUS_OK;
        *byte = number < UINT8_MAX ? number : UINT8_MAX; /* Too large either way. */
    } else {
        const char *text = *(char *const *)source;
        if (notation_is_blank(text)) return STATUS_OK;
        TRY_FIELD(parse_text(game, field->value, text, byte, problem), "%s", field->name);
    }
    order->parts |= part_of(field);
    return STATUS_OK;
}

status_t hunt_order_parse(const hunt_t *game, const Hap__V1__Order *message, hunt_order_t *order,
                          problem_t *problem) {
    hunt_order_t parsed = {0};
    if (!message) {
        *order = parsed;
        return STATUS_OK;
    }
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        TRY(parse_field(game, &fields[i], message, &parsed, problem));
    }
    if (message->n_moves > HAND_INPUT_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_ORDER_TOO_MANY_MOVES,
                      .field = "moves", .max = HAND_INPUT_MAX);
    for (size_t i = 0; i < message->n_moves; i++) {
        parsed.moves.count[message->moves[i] <= MOVE_CARD_MAX ? message->moves[i] : 0]++;
    }
    TRY_FIELD(hand_parse(message->shuffle, message->n_shuffle, &parsed.shuffle, problem),
              "shuffle");
    if (message->n_moves) parsed.parts |= ORDER_MOVES;
    if (message->n_shuffle) parsed.parts |= ORDER_SHUFFLE;
    if (message->stay) parsed.parts |= ORDER_STAY;
    if (message->keep_moves) parsed.parts |= ORDER_KEEP_MOVES;
    *order = parsed;
    return STATUS_OK;
}

status_t hunt_order_parse_for(const hunt_t *game, unsigned seat, const Hap__V1__Order *message,
                              hunt_order_t *order, problem_t *problem) {
    TRY(hunt_order_parse(game, message, order, problem));
    if (!message || notation_is_blank(message->to)) return STATUS_OK;
    square_t to = 0;
    TRY_FIELD(square_parse(message->to, &to, problem), "to");
    square_t origin = hunt_origin(game, seat);
    unsigned distance = order->distance + move_cards_sum(&order->moves);
    /* Whether the move may wrap is judged later, with the rest of it. */
    if (origin != SQUARE_NONE && (order->parts & ORDER_DIRECTION) && distance > 0 &&
        square_after(origin, order->direction, distance, true) == to) {
        return STATUS_OK;
    }
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_ORDER_WRONG_DESTINATION, .field = "to",
                  .square = square_name(to));
}

static char *value_text(const hunt_t *game, value_t value, uint8_t byte, arena_t *arena) {
    if (value == VALUE_CARD) return card_name(byte);
    if (value == VALUE_POWER) return power_name(byte);
    if (value == VALUE_PLAYER) return arena_string(arena, game->players[byte].name);
    return direction_name(byte);
}

Hap__V1__Order *hunt_order_message(const hunt_t *game, const hunt_order_t *order, arena_t *arena) {
    if (!order || !order->parts) return NULL;
    Hap__V1__Order *message = MESSAGE_NEW(arena, hap__v1__order);
    for (const field_t *field = fields; field < fields + COUNT_OF(fields); field++) {
        if (field->value == VALUE_OTHER || !(order->parts & part_of(field))) continue;
        void *target = (char *)message + field->message_offset;
        uint8_t byte = ((const uint8_t *)order)[field->order_offset];
        if (field->value == VALUE_NUMBER) {
            *(uint32_t *)target = byte;
        } else {
            *(char **)target = value_text(game, field->value, byte, arena);
        }
    }
    if (order->parts & ORDER_MOVES) {
        message->moves = move_cards_values(&order->moves, arena, &message->n_moves);
    }
    if (order->parts & ORDER_SHUFFLE) {
        message->shuffle = hand_names(&order->shuffle, arena, &message->n_shuffle);
    }
    message->stay = (order->parts & ORDER_STAY) != 0;
    message->keep_moves = (order->parts & ORDER_KEEP_MOVES) != 0;
    return message;
}

Hap__V1__Order legal_move_order(const Hap__V1__LegalMove *move) {
    Hap__V1__Order order = HAP__V1__ORDER__INIT;
    order.direction = move->direction;
    order.moves = move->moves;
    order.n_moves = move->n_moves;
    order.distance = move->distance;
    return order;
}
