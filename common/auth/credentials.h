/* Tells who is behind any bearer token: one of ours, a platform's API key, or a JWT that a platform
 * signed for one of its users. */
#pragma once

#include "common/auth/token.h"

enum {
    API_KEYS_MAX = 8,
    API_KEY_LENGTH_MAX = 256,
    JWT_SECRET_LENGTH_MIN = 32, /* RFC 7518, 3.2. */
    JWT_LIFETIME_MAX_SECONDS = 24 * 3600,
    BEARER_LENGTH_MAX = 4096,
};

typedef struct {
    const keys_t *keys;
    uint8_t api_key_hashes[API_KEYS_MAX][KEY_SIZE];
    size_t api_key_count;
    const char *jwt_secret;
} credentials_t;

/* All API keys count as the same platform. `jwt_secret` may be empty, for none. It and `keys` must
 * outlive the result. */
MUST_CHECK status_t credentials_init(credentials_t *credentials, const keys_t *keys,
                                     const char *const *api_keys, size_t api_key_count,
                                     const char *jwt_secret, problem_t *problem);

/* UNAUTHENTICATED unless `bearer` is valid now. The problem never quotes it. */
MUST_CHECK status_t credentials_check(const credentials_t *credentials, const char *bearer,
                                      int64_t now_ms, claims_t *claims, problem_t *problem);
