/* The draft (D). */
#pragma once

#include "common/games/hunt/rules/game.h"
#include "common/games/log.h"

/* What everybody learns of a draft round (D4). A power won with a tome counts as taken only, as
 * anything more would name its holder. */
typedef struct {
    power_set_t taken;
    power_set_t contested;
} hunt_draft_result_t;

/* How many powers the player must pick now: up to 2 in the draft, and 0 outside it. */
unsigned hunt_picks_owed(const hunt_t *game, unsigned seat);

/* The powers that may be picked. Two picks must also differ in category. */
power_set_t hunt_legal_picks(const hunt_t *game, unsigned seat);

/* Reads submitted picks. There must be as many as are owed, and all must be legal. */
MUST_CHECK status_t hunt_picks_parse(const hunt_t *game, unsigned seat, char *const *texts,
                                     size_t count, power_set_t *picks, problem_t *problem);

/* The warning of each picked power that has one. */
phrases_t hunt_pick_warnings(power_set_t picks, arena_t *arena);

/* Closes a draft round. Picks that are missing or illegal are drawn. When the draft ends, this
 * lays out the board, deals, and opens placement. `result` may be NULL. */
void hunt_close_draft(hunt_t *game, const power_set_t picks[HUNT_PLAYERS_MAX],
                      hunt_draft_result_t *result, rules_log_t *log);

/* Reads picks as they stand at a deadline, legal or not: those beyond what is owed are ignored,
 * and an illegal one is left out, to be drawn. Only bad notation fails. */
MUST_CHECK status_t hunt_picks_sift(const hunt_t *game, unsigned seat, char *const *texts,
                                    size_t count, power_set_t *picks, problem_t *problem);
