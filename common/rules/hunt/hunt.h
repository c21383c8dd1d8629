/* All of Hap Hunt's rules. Start with game.h. */
#pragma once

#include "common/rules/hunt/draft.h"
#include "common/rules/hunt/forecast.h"
#include "common/rules/hunt/game.h"
#include "common/rules/hunt/judge.h"
#include "common/rules/hunt/order.h"
#include "common/rules/hunt/placement.h"
#include "common/rules/hunt/position.h"
#include "common/rules/hunt/report.h"
#include "common/rules/hunt/scoring.h"
#include "common/rules/hunt/setup.h"
#include "common/rules/hunt/spaces.h"
#include "common/rules/hunt/trade.h"
#include "common/rules/hunt/update.h"
#include "common/rules/hunt/view.h"
