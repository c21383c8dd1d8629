#include "common/games/hunt/rules/moves.h"

#include "common/games/hunt/rules/lists.h"

enum {
    STRAIGHT_DIRECTIONS = 1 << DIRECTION_N | 1 << DIRECTION_E | 1 << DIRECTION_S | 1 << DIRECTION_W,
    POWERS_THAT_FREEZE = 5,
    PENALTY_TENTHS = 5,
    /* Five cards reach every square that any larger sum reaches on a wrapping board. */
    WRAPPED_SUM_MAX = 5 * MOVE_CARD_MAX,
};

static const struct {
    bool has_penalty;
    phrase_key_t key;
} rulings[] = {
    [RULING_ORDERED] = {false, KEY_NONE},
    [RULING_CANNOT_MOVE] = {true, KEY_HUNT_RULING_CANNOT_MOVE},
    [RULING_TOO_MANY_POWERS] = {true, KEY_HUNT_RULING_TOO_MANY_POWERS},
    [RULING_DIRECTION_DRAWN] = {false, KEY_HUNT_RULING_DIRECTION_DRAWN},
    [RULING_PICK_USELESS] = {false, KEY_HUNT_RULING_PICK_USELESS},
    [RULING_NO_PICK] = {true, KEY_HUNT_RULING_NO_PICK},
    [RULING_MOVE_DRAWN] = {false, KEY_HUNT_RULING_MOVE_DRAWN},
    [RULING_NO_ORDER] = {true, KEY_HUNT_RULING_NO_ORDER},
    [RULING_ILLEGAL] = {true, KEY_HUNT_RULING_ILLEGAL},
    [RULING_STAYS] = {true, KEY_HUNT_RULING_STAYS},
};

points_t ruling_penalty(ruling_t ruling) {
    return (points_t){rulings[ruling].has_penalty ? -PENALTY_TENTHS : 0, KEY_HUNT_PENALTY,
                      KEY_HUNT_PENALTY_NOTE};
}

phrase_key_t ruling_key(ruling_t ruling) {
    return rulings[ruling].key;
}

static unsigned directions_shown(const plan_t *plan) {
    unsigned shown = 0;
    for (int side = 0; side < CARDINAL_COUNT; side++) {
        if (plan->player->cardinals[side]) {
            shown |= cardinal_directions(side, plan->traits[TRAIT_DIAGONALS]);
        }
    }
    return shown;
}

static bool is_barred(const plan_t *plan, square_t to) {
    return plan->traits[TRAIT_AVOIDS_SPACES] && to != plan->origin && plan->game->space_at[to];
}

/* Adds `move` in each of the directions in which it is legal. */
static void add_moves(const plan_t *plan, move_t move, unsigned directions, moves_t *list) {
    for (; directions && list->count < MOVES_MAX; directions &= directions - 1) {
        move.direction = __builtin_ctz(directions);
        move.to =
            square_after(plan->origin, move.direction, move.distance, plan->traits[TRAIT_WRAPS]);
        if (move.to != SQUARE_NONE && !is_barred(plan, move.to)) list->moves[list->count++] = move;
    }
}

static unsigned spendable(const plan_t *plan, unsigned value) {
    return value == 1 && plan->traits[TRAIT_SPENDS_NO_ONES] ? 0 : plan->player->moves.count[value];
}

static void add_single_cards(const plan_t *plan, moves_t *list) {
    unsigned directions = directions_shown(plan);
    for (unsigned value = 1; value <= MOVE_CARD_MAX; value++) {
        if (!spendable(plan, value)) continue;
        move_t move = {.distance = value};
        move.cards.count[value] = 1;
        add_moves(plan, move, directions, list);
    }
}

static void add_free_moves(const plan_t *plan, moves_t *list) {
    if (!plan->traits[TRAIT_FREE_MOVES]) return;
    for (unsigned distance = 1; distance <= FREE_DISTANCE_MAX; distance++) {
        add_moves(plan, (move_t){.distance = distance}, STRAIGHT_DIRECTIONS, list);
    }
}

/* Adds each way to cover `rest` of the move's distance with cards up to `value`. */
static void add_sum(const plan_t *plan, move_t move, unsigned value, unsigned rest, moves_t *list) {
    if (rest == 0) {
        if (move_cards_size(&move.cards) > 1) add_moves(plan, move, directions_shown(plan), list);
        return;
    }
    if (value == 0) return;
    for (unsigned copies = 0; copies <= spendable(plan, value) && copies * value <= rest;
         copies++) {
        move.cards.count[value] = copies;
        add_sum(plan, move, value - 1, rest - copies * value, list);
    }
}

static void add_sums(const plan_t *plan, moves_t *list) {
    if (!plan->traits[TRAIT_SUMS]) return;
    unsigned longest = plan->traits[TRAIT_WRAPS] ? WRAPPED_SUM_MAX : BOARD_SIDE - 1;
    unsigned held = move_cards_sum(&plan->player->moves);
    for (unsigned distance = 2; distance <= longest && distance <= held; distance++) {
        add_sum(plan, (move_t){.distance = distance}, MOVE_CARD_MAX, distance, list);
    }
}

void moves_list(const plan_t *plan, moves_t *list) {
    list->count = 0;
    add_single_cards(plan, list);
    add_free_moves(plan, list);
    add_sums(plan, list);
}

/* Lists the moves from which a random move is drawn (V4). It is empty only if none is legal. */
static void list_random_moves(const plan_t *plan, moves_t *list) {
    list->count = 0;
    add_single_cards(plan, list);
    if (list->count == 0) add_free_moves(plan, list);
    if (list->count == 0) add_sums(plan, list);
}

hunt_control_t moves_control_by_powers(const plan_t *plan) {
    unsigned powers = powers_count(plan->player->powers);
    if (powers >= POWERS_THAT_FREEZE) return CONTROL_NONE;
    if (powers <= (plan->traits[TRAIT_CONTROLS_FOUR] ? 4 : 2)) return CONTROL_FULL;
    return powers == 3 ? CONTROL_DISTANCE : CONTROL_RANDOM;
}

hunt_control_t moves_control(const plan_t *plan) {
    moves_t list;
    list_random_moves(plan, &list);
    return list.count ? moves_control_by_powers(plan) : CONTROL_NONE;
}

static status_t check_distance(const plan_t *plan, problem_t *problem) {
    if (plan->order->parts & ORDER_MOVES)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_ORDER_MOVES_AND_DISTANCE,
                      .field = "distance");
    if (!plan->traits[TRAIT_FREE_MOVES])
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_ORDER_DISTANCE_NEEDS_POWER,
                      .field = "distance", .power = "movement-2");
    if (plan->order->distance > FREE_DISTANCE_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_ORDER_DISTANCE_TOO_LONG,
                      .field = "distance", .max = FREE_DISTANCE_MAX);
    return STATUS_OK;
}

/* Refuses the order's `moves` with a sentence that lists the move cards held. */
static status_t refuse_moves(const move_cards_t *held, status_t status, phrase_key_t key,
                             problem_t *problem) {
    uint32_t values[MOVES_SHOWN_MAX];
    size_t count;
    phrase_key_t list =
        move_cards_excerpt(held, values, &count) ? KEY_HUNT_HELD_MANY : KEY_HUNT_HELD_MOVES;
    return REFUSE(problem, status, key, .field = "moves",
                  .cause =
                      PHRASE(count ? list : KEY_HUNT_HELD_NONE, .n_moves = count, .moves = values));
}

status_t moves_check_pick(const plan_t *plan, problem_t *problem) {
    const move_cards_t *held = &plan->player->moves;
    const move_cards_t *picked = &plan->order->moves;
    if (plan->order->parts & ORDER_DISTANCE) return check_distance(plan, problem);
    if (!(plan->order->parts & ORDER_MOVES))
        return refuse_moves(held, STATUS_INVALID_ARGUMENT, KEY_HUNT_ORDER_NO_MOVE_CARD, problem);
    if (move_cards_lack(held, picked) >= 0)
        return refuse_moves(held, STATUS_FAILED_PRECONDITION, KEY_HUNT_ORDER_MOVE_CARD_NOT_HELD,
                            problem);
    if (move_cards_size(picked) > 1 && !plan->traits[TRAIT_SUMS])
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_ORDER_SUM_NEEDS_POWER,
                      .field = "moves", .power = "movement-5");
    if (plan->traits[TRAIT_SPENDS_NO_ONES] && picked->count[1])
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_ORDER_MOVE_CARD_BARRED,
                      .field = "moves", .power = plan->traits[TRAIT_SPENDS_NO_ONES], .n_moves = 1,
                      .moves = move_cards_from(1));
    return STATUS_OK;
}

/* The order's pick, which has passed its check, and the directions that it may take. */
static move_t picked_move(const plan_t *plan, unsigned *directions) {
    const hunt_order_t *order = plan->order;
    if (order->parts & ORDER_DISTANCE) {
        *directions = STRAIGHT_DIRECTIONS;
        return (move_t){.distance = order->distance};
    }
    *directions = directions_shown(plan);
    return (move_t){.cards = order->moves, .distance = move_cards_sum(&order->moves)};
}

status_t moves_check_order(const plan_t *plan, move_t *move, problem_t *problem) {
    if (!(plan->order->parts & ORDER_DIRECTION))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_ORDER_NO_DIRECTION,
                      .field = "direction");
    TRY(moves_check_pick(plan, problem));
    unsigned directions;
    *move = picked_move(plan, &directions);
    move->direction = plan->order->direction;
    const char *direction = direction_name(move->direction);
    if (!(directions >> move->direction & 1)) {
        bool is_straight = STRAIGHT_DIRECTIONS >> move->direction & 1;
        return REFUSE(problem, STATUS_FAILED_PRECONDITION,
                      is_straight ? KEY_HUNT_ORDER_DIRECTION_NOT_HELD
                                  : KEY_HUNT_ORDER_DIAGONAL_NEEDS_POWER,
                      .field = "direction", .direction = direction,
                      .power = is_straight ? NULL : "movement-4");
    }
    move->to =
        square_after(plan->origin, move->direction, move->distance, plan->traits[TRAIT_WRAPS]);
    if (move->to == SQUARE_NONE)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_ORDER_LEAVES_BOARD,
                      .direction = direction, .count = move->distance,
                      .square = square_name(plan->origin));
    if (is_barred(plan, move->to))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_ORDER_SPACE_BARRED,
                      .direction = direction, .count = move->distance,
                      .square = square_name(move->to), .space = plan->game->space_at[move->to],
                      .power = plan->traits[TRAIT_AVOIDS_SPACES]);
    return STATUS_OK;
}

/* Rules on the move of a player with three powers (O1). `candidates` starts as the list of V4. */
static ruling_t rule_on_pick(const plan_t *plan, moves_t *candidates) {
    if (!(plan->order->parts & (ORDER_MOVES | ORDER_DISTANCE))) return RULING_NO_PICK;
    if (moves_check_pick(plan, NULL) != STATUS_OK) return RULING_PICK_USELESS;
    unsigned directions;
    move_t move = picked_move(plan, &directions);
    candidates->count = 0;
    add_moves(plan, move, directions, candidates);
    if (candidates->count) return RULING_DIRECTION_DRAWN;
    list_random_moves(plan, candidates);
    return RULING_PICK_USELESS;
}

ruling_t moves_rule(const plan_t *plan, moves_t *candidates) {
    hunt_control_t control = moves_control_by_powers(plan);
    bool stays = plan->order->parts & ORDER_STAY;
    candidates->count = 0;
    if (control == CONTROL_NONE) return RULING_TOO_MANY_POWERS;
    if (control == CONTROL_FULL && !stays &&
        moves_check_order(plan, &candidates->moves[0], NULL) == STATUS_OK) {
        candidates->count = 1;
        return RULING_ORDERED;
    }
    list_random_moves(plan, candidates);
    if (candidates->count == 0) return RULING_CANNOT_MOVE;
    if (control == CONTROL_RANDOM) return RULING_MOVE_DRAWN;
    if (control == CONTROL_DISTANCE) return rule_on_pick(plan, candidates);
    if (!(plan->order->parts & ORDER_MOVE_PARTS)) return RULING_NO_ORDER;
    candidates->count = 0;
    return stays ? RULING_STAYS : RULING_ILLEGAL;
}

/* The weight of a move in the draw: how many pairs of a cardinal card and a move card make it. */
static unsigned weight_of(const plan_t *plan, ruling_t ruling, const move_t *move) {
    if (ruling == RULING_DIRECTION_DRAWN || move_cards_size(&move->cards) != 1) return 1;
    unsigned cardinals = 0;
    for (int side = 0; side < CARDINAL_COUNT; side++) {
        if (cardinal_directions(side, true) >> move->direction & 1) {
            cardinals += plan->player->cardinals[side];
        }
    }
    return cardinals * plan->player->moves.count[move->distance];
}

void moves_settle(plan_t *plan, ruling_t ruling, const moves_t *candidates, random_t *random) {
    if (candidates->count == 0) return;
    const move_t *move = candidates->moves;
    if (candidates->count > 1) {
        unsigned total = 0;
        for (unsigned i = 0; i < candidates->count; i++) total += weight_of(plan, ruling, move + i);
        for (unsigned rest = random_below(random, total); rest >= weight_of(plan, ruling, move);) {
            rest -= weight_of(plan, ruling, move++);
        }
    }
    plan->moves = true;
    plan->chose_direction = ruling == RULING_ORDERED;
    plan->move = *move;
}
