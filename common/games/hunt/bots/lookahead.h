/* A bot looks ahead by running the real engine on a model of the game, built from its own view. In
 * the model its rivals stand still, and chance follows a fake seed. So a bot contains no rules,
 * only estimates of what a position is worth. */
#pragma once

#include "common/games/hunt/rules/hunt.h"
#include "hap/v1/view.pb-c.h"

/* Hundredths of a point. */
typedef int32_t worth_t;

enum { WORTH_POINT = 100, WORTH_LEAST = INT32_MIN, LOOKAHEAD_ROUNDS = 2 };

typedef struct {
    hunt_t game; /* During placement, already at round 1. */
    unsigned seat;
} lookahead_t;

/* False if the view is not a seat's, from placement to the last round. */
bool lookahead_init(lookahead_t *lookahead, const Hap__V1__View *view, const seed_t *fake_seed,
                    arena_t *arena);

/* Whether the server would accept the order. If so, it is parsed into `order`. */
bool lookahead_admits(const lookahead_t *lookahead, const Hap__V1__Order *message,
                      hunt_order_t *order);

/* What the position is worth to the seat after its best moves in the next `rounds` rounds. */
worth_t lookahead_worth(const lookahead_t *lookahead, unsigned rounds);

/* The same, when `order` is given in the first of those rounds. */
worth_t lookahead_order_worth(const lookahead_t *lookahead, const hunt_order_t *order,
                              unsigned rounds);

/* The move that gives lookahead_worth(); `stay` if there is none. */
hunt_order_t lookahead_best_move(const lookahead_t *lookahead, unsigned rounds);

/* The greedy bot's estimate of what a power adds to its score over 20 rounds. */
worth_t power_worth(power_t power);
