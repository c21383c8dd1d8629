/* Seeded hands for testing and timing the choice of haps. */
#pragma once

#include "common/games/cards.h"
#include "common/games/random.h"

/* `size` cards, every kind as likely as any other. */
hand_t hands_draw(random_t *random, unsigned size);

/* `size` cards from a random, often narrow, choice of kinds with uneven weights and any share of
 * marks: such hands are far harder than uniform ones. */
hand_t hands_draw_skewed(random_t *random, unsigned size);
