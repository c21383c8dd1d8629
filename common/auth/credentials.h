/* Tells who is behind any bearer token: one of ours, an API key, a moderator's key, or a JWT that
 * a platform signed for one of its users. */
#pragma once

#include "common/auth/token.h"

enum {
    API_KEYS_MAX = 8, /* For each of the two roles. */
    API_KEY_LENGTH_MAX = 256,
    JWT_LIFETIME_MAX_SECONDS = 24 * 3600,
    BEARER_LENGTH_MAX = 4096,
};

typedef struct {
    uint8_t hash[KEY_SIZE];
    Hap__V1__Role role;
} api_key_t;

/* Set the first two fields, whose targets must outlive it, and zero the rest. */
typedef struct {
    const keys_t *keys;
    const char *jwt_secret; /* Empty for none. */
    api_key_t api_keys[2 * API_KEYS_MAX];
    size_t api_key_count;
} credentials_t;

/* Call it once for the platform's role and once for the moderator's. All keys of one role count as
 * the same caller. */
MUST_CHECK status_t credentials_add_keys(credentials_t *credentials, Hap__V1__Role role,
                                         const char *const *keys, size_t count, problem_t *problem);

/* UNAUTHENTICATED unless `bearer` is valid now. The problem never quotes it. */
MUST_CHECK status_t credentials_check(const credentials_t *credentials, const char *bearer,
                                      int64_t now_ms, claims_t *claims, problem_t *problem);
