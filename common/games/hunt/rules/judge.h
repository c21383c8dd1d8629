/* Checks an order when it is submitted. Nothing here uses the seed or another player's secret. */
#pragma once

#include "common/games/hunt/rules/order.h"

/* Who decides a player's move (O). */
typedef enum { CONTROL_FULL, CONTROL_DISTANCE, CONTROL_RANDOM, CONTROL_NONE } hunt_control_t;

/* CONTROL_NONE also when no legal move exists. */
hunt_control_t hunt_control(const hunt_t *game, unsigned seat);

/* Whether an order may be stored (V3), and after a trade, whether a stored one is still sound.
 * Every extra must stand, and the move must suit the player's control:
 *
 *   full      a legal move, or `stay`; extras alone are refused
 *   distance  move cards that may be spent, a free distance, or `stay`; a direction is ignored
 *   random    anything, extras alone too; the move is ignored
 *   none      `stay`, or extras alone
 *
 * An order with nothing in it is refused. */
MUST_CHECK status_t hunt_order_check(const hunt_t *game, unsigned seat, const hunt_order_t *order,
                                     problem_t *problem);

/* The same for the extras alone, which may be stored before there is a move. At the deadline such
 * an order counts as none for the move (V3), and its extras act. */
MUST_CHECK status_t hunt_extras_check(const hunt_t *game, unsigned seat, const hunt_order_t *order,
                                      problem_t *problem);

/* The parts of an order, which may be NULL, that are extras and would now be void (V5). */
unsigned hunt_void_extras(const hunt_t *game, unsigned seat, const hunt_order_t *order);
