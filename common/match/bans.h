/* Bans, within one match. A private entry, NoteBan, revokes the user's tokens and does nothing
 * else: the seat stays theirs, and nobody gets an event. The match does not know when a ban is
 * lifted, so it is the lobby that keeps new tokens from them meanwhile. */
#pragma once

#include "common/match/screening.h"

/* Refuses a user whom the screening shows to be banned: to their face, or if `is_by_key` as the
 * request's `userId`. */
MUST_CHECK status_t bans_check_user(const screening_t *screening, const char *user_id,
                                    bool is_by_key, problem_t *problem);

/* For a token that has been revoked: UNAUTHENTICATED, with the ban's end, if a ban revoked it. */
MUST_CHECK status_t bans_check_token(const match_t *match, uint32_t slot, uint32_t generation,
                                     problem_t *problem);

/* The seat's token before its present one, if a ban revoked that; otherwise NULL. */
const banned_token_t *bans_last_token(const match_t *match, const seat_t *seat);
