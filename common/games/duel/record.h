/* The duel in reports, the history, exports and pictures. */
#pragma once

#include "common/match/game.h"

extern const game_record_t duel_record;
