/* Each on their own clock (Y11 to Y15): what happens to the seats' rounds inside a window. */
#pragma once

#include "common/games/gyul/state.h"

/* StartRound. */
extern const handler_t gyul_window_handlers[];

/* Opens the window that begins with this round: the first holds all but the tiebreakers. */
void gyul_window_open(match_t *match, uint32_t round, effects_t *effects);

/* Gives each open round's bonus (Y13), as the window closes. Returns who started no round. */
gyul_seats_t gyul_window_settle(match_t *match);

/* Whether the seat has started a round that is not over. */
bool gyul_window_is_running(const match_t *match, unsigned seat);

/* When a seat started the round that it is playing, as the store's clock counts now. */
int64_t gyul_window_started_ms(const match_t *match, unsigned seat);

/* Refuses a round that the open window does not hold. That is no secret. */
MUST_CHECK status_t gyul_window_expect_round(const match_t *match, uint32_t round,
                                             problem_t *problem);

/* Refuses any round but the one that the seat is playing. */
MUST_CHECK status_t gyul_window_expect_running(const match_t *match, unsigned seat, uint32_t round,
                                               problem_t *problem);

/* Ends the round that the seat is playing. It is the hook `time_out` too. */
void gyul_window_end_round(match_t *match, unsigned seat, effects_t *effects);

/* Y15. Voids the rounds that a pause or a long outage has cut. */
void gyul_window_void_running(match_t *match, effects_t *effects);

/* The hook `frozen`. */
void gyul_window_frozen(match_t *match, unsigned seat, effects_t *effects);

/* `waiting`, `playing` or `finished`, as the host may know it. */
char *gyul_window_progress(const match_t *match, unsigned seat);
