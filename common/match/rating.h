/* Whether a match is rated and why not, and whom it rates (G8). Views, lists, webhooks and the
 * ratings all read `match->unrated`, which rating_decide() sets after every entry. */
#pragma once

#include "common/match/match.h"

/* Why the match is not rated as things stand, or RATED. */
unrated_t rating_decide(const match_t *match);

/* Whether the match would become rated if users claimed its remaining seat links now. */
bool rating_awaits_claims(const match_t *match);

/* Makes a match unrated for good, for something that has just happened. The first reason stays. */
void rating_cancel(match_t *match, unrated_t reason);

/* Such as "bot", typed to fit protobuf fields; empty for RATED. */
char *rating_reason_name(unrated_t reason);

/* The sentence for such a name, or NULL if there is no such name. */
char *rating_reason_text(const char *name, arena_t *arena);

/* Whether it is over, and counts towards ratings. */
static inline bool rating_has_result(const match_t *match) {
    return match_is_over(match) && match->unrated == RATED;
}

/* The result of the user who began a match in one seat. */
typedef struct {
    const char *user_id; /* It is no person's if they have been erased. */
    const char *name;
    uint32_t rank;
    double score;
    bool has_forfeited;
} rated_player_t;

/* For a match that has a result: one for each seat, pointing into the match. It is NULL if the game
 * has left a seat out of its standings. */
rated_player_t *rating_players(const match_t *match, arena_t *arena);
