/* What spaces 3 to 7 do: step 11, and the choices that spaces 6 and 7 give. */
#pragma once

#include "common/games/hunt/rules/advice.h"
#include "common/games/hunt/rules/effects.h"

enum { MARKET_CARDS_PER_POINT = 5, ATTACKER_TENTHS = 10, VICTIM_TENTHS = 20 };

void spaces_judge(plan_t *plan, void_extra_fn *on_void, void *context);
void spaces_offer(const plan_t *plan, advice_t *advice);
void spaces_act(hunt_update_t *update);
