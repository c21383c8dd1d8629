/* New cards for `card-3`: one for each named card and different from it, none of which is in a hap
 * with `rest`, the cards that stay, or with the other new ones. */
#pragma once

#include "common/games/cards.h"
#include "common/games/random.h"

bool shuffle_is_possible(const hand_t *rest, const hand_t *named);

/* shuffle_is_possible() must hold. */
hand_t shuffle_draw(const hand_t *rest, const hand_t *named, random_t *random);
