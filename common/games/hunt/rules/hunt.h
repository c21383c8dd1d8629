/* All of Hap Hunt's rules. Start with game.h. */
#pragma once

#include "common/games/hunt/rules/draft.h"
#include "common/games/hunt/rules/forecast.h"
#include "common/games/hunt/rules/game.h"
#include "common/games/hunt/rules/judge.h"
#include "common/games/hunt/rules/order.h"
#include "common/games/hunt/rules/placement.h"
#include "common/games/hunt/rules/position.h"
#include "common/games/hunt/rules/report.h"
#include "common/games/hunt/rules/scoring.h"
#include "common/games/hunt/rules/setup.h"
#include "common/games/hunt/rules/spaces.h"
#include "common/games/hunt/rules/trade.h"
#include "common/games/hunt/rules/update.h"
#include "common/games/hunt/rules/view.h"
