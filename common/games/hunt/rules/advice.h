/* Building the choices and the warnings of a view. */
#pragma once

#include "common/games/hunt/rules/plan.h"

typedef struct {
    arena_t *arena;
    size_t n_choices;
    Hap__V1__Choice **choices;
    size_t n_warnings;
    char **warnings;
} advice_t;

/* Adds a choice without options. `source` must be a constant. */
Hap__V1__Choice *advice_offer(advice_t *advice, order_part_t part, const char *source,
                              bool expires);

/* Adds a choice among the move cards 1 to 3. */
void advice_offer_move(advice_t *advice, order_part_t part, const char *source);

/* Adds a choice among the different cards of a hand, unless it is empty. */
void advice_offer_cards(advice_t *advice, order_part_t part, const char *source,
                        const hand_t *hand);

/* Adds a choice among all 27 cards. */
void advice_offer_faces(advice_t *advice, order_part_t part, const char *source, bool expires);

/* `sentence` must be a constant or in the arena. */
void advice_warn(advice_t *advice, const char *sentence);
