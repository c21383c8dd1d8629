/* What spaces 3 to 7 do: step 11, and the choices that spaces 6 and 7 give. */
#pragma once

#include "common/games/hunt/rules/choices.h"
#include "common/games/hunt/rules/effects.h"

/* What space 3 pays for a hand of this size, and what an attack from space 6 costs each side. */
points_t spaces_market_points(unsigned cards);
extern const points_t spaces_attacker_points;
extern const points_t spaces_victim_points;

void spaces_judge(plan_t *plan, void_extra_fn *on_void, void *context);
void spaces_list_choices(const plan_t *plan, choices_t *choices);
void spaces_act(hunt_update_t *update);
