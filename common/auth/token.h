/* The tokens that the server makes: stateless, MACed and safe in a URL. The same claims always give
 * the same token, so a replay can hand one out again. */
#pragma once

#include "common/auth/keys.h"
#include "common/base/arena.h"
#include "common/base/match_id.h"
#include "hap/v1/record.pb-c.h"

enum { USER_ID_SIZE = 132, USER_NAME_SIZE = 132 }; /* Bytes, with the NUL. */

/* A match's tokens must outlast the slowest correspondence match and its retention. */
#define MATCH_TOKEN_LIFETIME_MS (3 * 365 * 24 * 3600 * INT64_C(1000))
#define GUEST_TOKEN_LIFETIME_MS (365 * 24 * 3600 * INT64_C(1000))

/* Who a token says that its bearer is. Fields that do not go with the role are zero. */
typedef struct {
    Hap__V1__Role role;
    char match_id[MATCH_ID_SIZE]; /* Host, seat, spectator and claim. */
    uint32_t seat;                /* Seat and claim; below 256. */
    uint32_t generation;          /* Host, seat, spectator and claim. Revoking raises it. */
    char user_id[USER_ID_SIZE];   /* User: "u:" and the platform's id, or "g:" and a guest's. */
    char name[USER_NAME_SIZE];    /* User. */
    uint32_t signer;              /* The fingerprint of the provider's key, if one signed. */
    int64_t expires_ms;           /* Kept to the second; 0 for an API key. */
} claims_t;

/* For the roles user, host, seat, spectator and claim. */
char *token_mint(arena_t *arena, const keys_t *keys, const claims_t *claims);

/* A host's, seat's, spectator's or claim's token. `issued_ms` must come from the log, such as the
 * time of its first entry, for the token to be the same each time. */
char *token_for_match(arena_t *arena, const keys_t *keys, Hap__V1__Role role, const char *match_id,
                      uint32_t seat, uint32_t generation, int64_t issued_ms);

/* Whether the text starts with a role's prefix, as every token of token_mint() does. */
bool token_has_prefix(const char *text);

/* What a token says, unverified: for a client, which has no keys. False if it is none of ours. */
bool token_peek(const char *text, claims_t *claims);

/* UNAUTHENTICATED unless `text` is a token made with these keys that has not expired. The problem
 * never quotes it. */
MUST_CHECK status_t token_read(const keys_t *keys, const char *text, int64_t now_ms,
                               claims_t *claims, problem_t *problem);
