/* The course of a board: its turns and their clock. All but the first two are hooks of game.h. */
#pragma once

#include "common/games/duel/state.h"

/* Opens the board of this number, with its first turn. */
void duel_open_board(match_t *match, effects_t *effects, uint32_t number);

/* Plays a call of the seat whose turn it is, tells everybody, and starts the next call's time. */
duel_mark_t duel_play_call(match_t *match, effects_t *effects, duel_call_t call);

MUST_CHECK status_t duel_may_act(const match_t *match, unsigned seat, problem_t *problem);
readiness_t duel_readiness(const match_t *match, unsigned seat);
void duel_time_out(match_t *match, unsigned seat, effects_t *effects);
void duel_interrupted(match_t *match, int64_t lost_ms, effects_t *effects);
void duel_frozen(match_t *match, unsigned seat, effects_t *effects);
