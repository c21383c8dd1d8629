/* Tokens and links: whose they are, and handing them out. */
#pragma once

#include "common/match/match.h"

/* PERMISSION_DENIED, with the tokens that would do, unless `role` is one of `roles`. */
MUST_CHECK status_t access_check_role(unsigned roles, Hap__V1__Role role, problem_t *problem);

/* The seat that a token names. UNAUTHENTICATED if the token has been revoked. */
MUST_CHECK status_t access_find_seat(const match_t *match, uint32_t slot, uint32_t generation,
                                     uint32_t *seat, problem_t *problem);

/* Who a caller is to this match. An API key's role is the host's, and a moderator's key's is a
 * spectator's. */
MUST_CHECK status_t access_find_viewer(const match_t *match,
                                       const Hap__Internal__V1__Caller *caller, viewer_t *viewer,
                                       problem_t *problem);

/* Whether the viewer gets what is for THE_HOST alone. An API key does not, since a platform may
 * pass what it reads on to an audience of its own. It gets the spectators' events and numbers. */
static inline bool access_is_host(const viewer_t *viewer) {
    return viewer->role == HAP__V1__ROLE__ROLE_HOST && viewer->generation != API_KEY_GENERATION;
}

/* The viewer's number as a co-host, or 0. */
static inline uint32_t access_cohost(const viewer_t *viewer) {
    return viewer->role == HAP__V1__ROLE__ROLE_HOST ? viewer->slot : 0;
}

/* UNAUTHENTICATED once the viewer's token is revoked. A stream must ask before each push. */
MUST_CHECK status_t access_check_viewer(const match_t *match, const viewer_t *viewer,
                                        problem_t *problem);

/* What the log keeps of the secret that came with ReissueLinks. */
char *access_secret_digest(const match_t *match, const char *secret, const keys_t *keys,
                           arena_t *arena);

/* Whether the caller is the host who revoked their own token last, as `secret` proves. Others may
 * hold the same token, and only this caller may have the one that replaced it. */
bool access_is_reissuer(const match_t *match, const match_call_t *call, const char *secret);

/* The seat in a slot, whoever sits there; NOBODY if it was dropped at the start. */
unsigned access_slot_seat(const match_t *match, uint32_t slot);

/* The viewer's seat; NOBODY for the host, a spectator or a token that has been revoked. */
unsigned access_viewer_seat(const match_t *match, const viewer_t *viewer);

/* The viewer's own bit in an audience. */
audience_t access_audience_of(const match_t *match, const viewer_t *viewer);

/* The seat whose secrets the viewer may see: their own, NOBODY or EVERY_SEAT. */
unsigned access_visible_seat(const match_t *match, const viewer_t *viewer);

/* Refuses a seat to the user who hosts, if the host sees all. `user_id` may be NULL. */
MUST_CHECK status_t access_check_may_sit(const match_t *match, const char *user_id,
                                         problem_t *problem);

/* The seat of a user, or NOBODY. */
unsigned access_user_seat(const match_t *match, const char *user_id);

/* The token of a role; `seat` counts for a seat's or a claim's. Empty without keys. */
char *access_token(const match_t *match, Hap__V1__Role role, unsigned seat, const keys_t *keys,
                   arena_t *arena);

/* Empty without keys, and once the match has started. */
char *access_invitation(const match_t *match, const keys_t *keys, arena_t *arena);

/* The seat's name, and its link if that is unclaimed, or else its token if `gives_token`. */
Hap__V1__SeatAccess *access_to_seat(const match_t *match, unsigned seat, bool gives_token,
                                    const keys_t *keys, arena_t *arena);
