/* Which moves are legal (V1), and what becomes of a player's move (V3, V4, O). */
#pragma once

#include "common/games/hunt/rules/judge.h"
#include "common/games/hunt/rules/plan.h"

/* Only sums of cards on a wrapping board can exceed MOVES_MAX, and the longest are then left out. A
 * random move is drawn from the list, so this number is part of the rules. */
enum { MOVES_MAX = 256, FREE_DISTANCE_MAX = 5 };

typedef struct {
    unsigned count;
    move_t moves[MOVES_MAX];
} moves_t;

/* Every legal move: single cards, then free moves, then sums. */
void moves_list(const plan_t *plan, moves_t *list);

/* The player's control by their number of powers alone, whether or not a legal move exists. */
hunt_control_t moves_control_by_powers(const plan_t *plan);

hunt_control_t moves_control(const plan_t *plan);

/* Checks the move cards or the free distance in the order, whatever the direction. */
MUST_CHECK status_t moves_check_pick(const plan_t *plan, problem_t *problem);

/* Checks the order's whole move. */
MUST_CHECK status_t moves_check_order(const plan_t *plan, move_t *move, problem_t *problem);

/* What becomes of a move at the deadline: the cases of V3, and those of O1. */
typedef enum {
    RULING_ORDERED,
    RULING_CANNOT_MOVE,
    RULING_TOO_MANY_POWERS,
    RULING_DIRECTION_DRAWN,
    RULING_PICK_USELESS,
    RULING_NO_PICK,
    RULING_MOVE_DRAWN,
    RULING_NO_ORDER,
    RULING_ILLEGAL,
    RULING_STAYS,
} ruling_t;

/* Finds the case that applies, and the moves from which the player's is drawn: one if it was
 * ordered, and none if there is no move. */
ruling_t moves_rule(const plan_t *plan, moves_t *candidates);

/* Draws one of a ruling's candidates, if there are any, into the plan. */
void moves_settle(plan_t *plan, ruling_t ruling, const moves_t *candidates, random_t *random);

/* What the ruling costs the player, which may be 0. */
points_t ruling_penalty(ruling_t ruling);

/* The sentence that tells `player` of the ruling. A move as ordered has none. */
phrase_key_t ruling_key(ruling_t ruling);
