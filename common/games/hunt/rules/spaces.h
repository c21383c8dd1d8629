/* The nine special spaces (S). */
#pragma once

#include "common/base/phrase.h"
#include "hap/v1/game.pb-c.h"

enum {
    SPACE_TELEPORT_1 = 1,
    SPACE_TELEPORT_2,
    SPACE_MARKET,
    SPACE_CARDS,
    SPACE_MOVE_CARD,
    SPACE_ATTACK,
    SPACE_POWER,
    SPACE_LANDMARK,
    SPACE_SHRINE,
};

/* All nine in plain words. */
Hap__V1__SpaceInfo **space_infos(arena_t *arena, size_t *count);

/* What one of them does, as a sentence. */
phrase_key_t space_text_key(unsigned space);
