/* Who ends where. A game ranks its players by its own rules, and whoever has forfeited then goes to
 * the bottom (G8). Nothing here reads a user's id, so an export replays to the same standings. */
#pragma once

#include "common/match/match.h"

/* Such as "resigned", typed to fit protobuf fields; empty for STAYS. */
char *result_reason_name(exit_reason_t reason);

/* The words that follow such a name in the standings, or NULL if there is no such name. */
char *result_reason_text(const char *name, arena_t *arena);

/* Puts a seat last, unless it is there already or the match is under version 1 of the rules. */
void result_forfeit(match_t *match, unsigned seat, exit_reason_t reason);

/* Why the seat is last, as views and standings say it; STAYS if it is not. */
static inline exit_reason_t result_forfeit_of(const match_t *match, unsigned seat) {
    return match->seats[seat].is_frozen ? EXIT_FROZEN : match->seats[seat].forfeit;
}

/* Whether the person who began in the seat has forfeited. A substitute's forfeit is not theirs. */
bool result_starter_has_forfeited(const match_t *match, unsigned seat);

/* The seats that have forfeited, which get no award and play no tiebreak. In a check, pass the
 * entry, as that may be a host's control that adds her seat; otherwise pass NULL. */
audience_t result_forfeits(const match_t *match, const entry_t *entry);

/* Whether the seat had rivals, and is the only one that has not forfeited. */
bool result_is_last_left(const match_t *match, unsigned seat);

/* The name of the person who began the match in a seat that a substitute now has; or "". */
char *result_substitute_for(const match_t *match, unsigned seat);

/* Whether a host who plays has aborted the match, which then has a result all the same. */
static inline bool result_is_aborted_by_player(const match_t *match) {
    return match->phase == &PHASE_ABORTED && match->is_spoiled_by_host;
}

/* Best first; none while they are secret. */
Hap__V1__Standing **result_standings(const match_t *match, arena_t *arena, size_t *count);

/* The same, but none until the match is over. */
Hap__V1__Standing **result_final_standings(const match_t *match, arena_t *arena, size_t *count);

/* A seat's line of the final standings; NULL if there is none. */
const Hap__V1__Standing *result_standing_of(const match_t *match, unsigned seat, arena_t *arena);
