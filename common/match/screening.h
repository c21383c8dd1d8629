/* What a match knows of bans and blocks. They are kept in Redis, which a match cannot read, so the
 * lobby looks up the users that a call would seat and sends what it finds with the caller. Only
 * admission reads that. It runs after the search for a resend, so a command that was stored before
 * a ban is not refused because of it. */
#pragma once

#include "common/match/match.h"

typedef Hap__Internal__V1__Screening screening_t;
typedef Hap__Internal__V1__ScreenedUser screened_user_t;

/* NULL if that user was not looked up. `screening` may be NULL. */
const screened_user_t *screening_find(const screening_t *screening, const char *key);

/* Whether a user's id, which may be NULL, has this player key. */
bool screening_is_user(const char *user_id, const char *key);

/* The user who has the seat, or else the one who claimed its link; NULL if there is neither. */
static inline const char *screening_seat_holder(const seat_t *seat) {
    return seat->user_id ? seat->user_id : seat->claimant;
}
