/* The nine special spaces (S). */
#pragma once

#include "common/games/hunt/rules/choices.h"
#include "common/games/hunt/rules/effects.h"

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

/* What space 3 pays for a hand of this size, and what an attack from space 6 costs each side. */
points_t spaces_market_points(unsigned cards);
extern const points_t spaces_attacker_points;
extern const points_t spaces_victim_points;

/* The extras that spaces 6 and 7 allow, and step 11 of the update. */
void spaces_judge(plan_t *plan, faults_t *faults);
void spaces_list_choices(const plan_t *plan, choices_t *choices);
void spaces_act(hunt_update_t *update);
