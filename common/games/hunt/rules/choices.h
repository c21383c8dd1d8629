/* Builds a view's `choices`: the extras that a player may put in this round's order. */
#pragma once

#include "common/games/hunt/rules/plan.h"

typedef struct {
    arena_t *arena;
    Hap__V1__Player *view;
    const char *source; /* The power or space that gives the next choices. It must be a constant. */
} choices_t;

/* Adds a choice without options. */
Hap__V1__Choice *choices_add(choices_t *choices, order_part_t part, bool expires);

/* Adds a choice among the move cards 1 to 3. */
void choices_add_moves(choices_t *choices, order_part_t part);

/* Adds a choice among the different cards of a hand, unless it is empty. */
void choices_add_cards(choices_t *choices, order_part_t part, const hand_t *hand);

/* Adds a choice among all 27 cards. */
void choices_add_faces(choices_t *choices, order_part_t part, bool expires);
