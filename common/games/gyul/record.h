/* Gyul! Hap! in reports, the history, exports and audits. */
#pragma once

#include "common/match/game.h"

extern const game_record_t gyul_record;
