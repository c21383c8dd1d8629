/* Tokens and links: whose they are, and handing them out. */
#pragma once

#include "common/match/state.h"

/* The seat that a token names. UNAUTHENTICATED if the token has been revoked. */
MUST_CHECK status_t access_find_seat(const match_t *match, uint32_t slot, uint32_t generation,
                                     uint32_t *seat, problem_t *problem);

/* The viewer's seat; NOBODY for the host, a spectator or a token that has been revoked. */
unsigned access_viewer_seat(const match_t *match, const match_viewer_t *viewer);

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
