/* Tells who is behind any bearer token: one of ours, an API key, a moderator's key, or a user's
 * JWT. */
#pragma once

#include "common/auth/jwt.h"

enum {
    API_KEYS_MAX = 8, /* For each of the two roles. */
    API_KEY_LENGTH_MAX = 256,
    BEARER_LENGTH_MAX = 12 * 1024, /* A provider's token may list hundreds of groups. */
};

typedef struct {
    uint8_t hash[KEY_SIZE];
    Hap__V1__Role role;
} api_key_t;

/* Set the first two fields, whose targets must outlive it, and zero the rest. */
typedef struct {
    const keys_t *keys;
    jwt_rules_t jwt;
    api_key_t api_keys[2 * API_KEYS_MAX];
    size_t api_key_count;
} credentials_t;

/* Call it once for the platform's role and once for the moderator's. All keys of one role count as
 * the same caller. */
MUST_CHECK status_t credentials_add_keys(credentials_t *credentials, Hap__V1__Role role,
                                         text_list_t keys, problem_t *problem);

/* UNAUTHENTICATED unless `bearer` is valid now. The problem never quotes it. */
MUST_CHECK status_t credentials_check(const credentials_t *credentials, const char *bearer,
                                      int64_t now_ms, claims_t *claims, problem_t *problem);
