/* The game as one seat can picture it from its view, and what a picture is worth. A bot looks
 * ahead by running the real engine on the picture, in which its rivals stand still and chance
 * follows a made-up seed. So it holds tastes, but no rules. */
#pragma once

#include "common/games/hunt/rules/hunt.h"
#include "hap/v1/view.pb-c.h"

/* Hundredths of a point. */
typedef int32_t worth_t;

enum { WORTH_POINT = 100, WORTH_LEAST = INT32_MIN, OUTLOOK_ROUNDS = 2 };

typedef struct {
    hunt_t game; /* During placement, already at round 1. */
    unsigned seat;
} outlook_t;

/* False if the view is not a seat's, from placement to the last round. */
bool outlook_init(outlook_t *outlook, const Hap__V1__View *view, const seed_t *made_up,
                  arena_t *arena);

/* Whether the server would store the order, which is then in `order`. */
bool outlook_admits(const outlook_t *outlook, const Hap__V1__Order *message, hunt_order_t *order);

/* The seat's prospects after its best moves in the next `rounds` rounds. */
worth_t outlook_worth(const outlook_t *outlook, unsigned rounds);

/* The same, when `order` is given in the first of those rounds. */
worth_t outlook_order_worth(const outlook_t *outlook, const hunt_order_t *order, unsigned rounds);

/* The move that gives outlook_worth(); `stay` if there is none. */
hunt_order_t outlook_best_move(const outlook_t *outlook, unsigned rounds);

/* Greedy's guess at what a power adds to its score over a match of 20 rounds. */
worth_t power_worth(power_t power);

/* The order that makes a legal move. It points into `move`. */
Hap__V1__Order legal_move_order(const Hap__V1__LegalMove *move);
