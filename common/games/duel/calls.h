/* The duel's one command, SubmitAnswer, from a player or entered by the host. */
#pragma once

#include "common/match/match.h"

extern const handler_t duel_call_handlers[];
extern const game_entering_t duel_entering;
