/* Hap Hunt's own commands, in one table for each file, and their previews. */
#pragma once

#include "common/match/match.h"

/* orders.c */
extern const handler_t hunt_order_handlers[];
MUST_CHECK status_t hunt_preview_order(const read_t *read, problem_t *problem);

/* entering.c */
extern const game_entering_t hunt_entering;

/* trades.c */
extern const handler_t hunt_trade_handlers[];
MUST_CHECK status_t hunt_preview_trade(const read_t *read, problem_t *problem);

/* adjusting.c */
extern const handler_t hunt_adjust_handlers[];
void hunt_frozen(match_t *match, unsigned seat, effects_t *effects);
