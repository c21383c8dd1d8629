#include "common/auth/credentials.h"

#include <sodium.h>
#include <string.h>

#include "common/auth/platform_jwt.h"
#include "common/base/refusal.h"

/* Keys are compared by their hashes, so that not even their lengths show in the time taken. */
static void hash_api_key(const char *key, size_t length, uint8_t hash[KEY_SIZE]) {
    crypto_generichash(hash, KEY_SIZE, (const uint8_t *)key, length, NULL, 0);
}

static status_t add_api_key(credentials_t *credentials, const char *key, size_t length,
                            problem_t *problem) {
    if (credentials->api_key_count == API_KEYS_MAX) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "HAP_API_KEY takes at most %d keys.",
                           API_KEYS_MAX);
    }
    bool fits_a_header = length <= API_KEY_LENGTH_MAX;
    for (size_t i = 0; i < length; i++) fits_a_header &= key[i] >= ' ' && key[i] <= '~';
    if (!fits_a_header) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "Each key in HAP_API_KEY must be at most %d printable ASCII characters.",
                           API_KEY_LENGTH_MAX);
    }
    hash_api_key(key, length, credentials->api_key_hashes[credentials->api_key_count++]);
    return STATUS_OK;
}

status_t credentials_init(credentials_t *credentials, const keys_t *keys,
                          const char *const *api_keys, size_t api_key_count, const char *jwt_secret,
                          problem_t *problem) {
    *credentials = (credentials_t){.keys = keys};
    if (*jwt_secret) {
        if (strlen(jwt_secret) < JWT_SECRET_LENGTH_MIN) {
            return problem_set(problem, STATUS_INVALID_ARGUMENT,
                               "HAP_JWT_SECRET must be at least %d characters long.",
                               JWT_SECRET_LENGTH_MIN);
        }
        credentials->jwt_secret = jwt_secret;
    }
    for (size_t i = 0; i < api_key_count; i++) {
        TRY(add_api_key(credentials, api_keys[i], strlen(api_keys[i]), problem));
    }
    return STATUS_OK;
}

static bool is_api_key(const credentials_t *credentials, const char *bearer, size_t length) {
    uint8_t hash[KEY_SIZE];
    hash_api_key(bearer, length, hash);
    bool found = false;
    for (size_t i = 0; i < credentials->api_key_count; i++) {
        found |= crypto_verify_32(hash, credentials->api_key_hashes[i]) == 0;
    }
    return found;
}

static bool looks_like_jwt(const char *bearer) {
    const char *dot = strchr(bearer, '.');
    return dot && strchr(dot + 1, '.');
}

status_t credentials_check(const credentials_t *credentials, const char *bearer, int64_t now_ms,
                           claims_t *claims, problem_t *problem) {
    size_t length = strnlen(bearer, BEARER_LENGTH_MAX + 1);
    if (length > BEARER_LENGTH_MAX) {
        return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_TOKEN_TOO_LONG,
                      .max = BEARER_LENGTH_MAX);
    }
    bool ours = token_has_prefix(bearer);
    if (ours && token_read(credentials->keys, bearer, now_ms, claims, problem) == STATUS_OK) {
        return STATUS_OK;
    }
    if (is_api_key(credentials, bearer, length)) {
        *claims = (claims_t){.role = HAP__V1__ROLE__ROLE_PLATFORM};
        return STATUS_OK;
    }
    if (ours) return STATUS_UNAUTHENTICATED;
    if (!looks_like_jwt(bearer)) {
        return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_TOKEN_UNKNOWN);
    }
    if (!credentials->jwt_secret) {
        return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_JWT_NOT_ENABLED);
    }
    return platform_jwt_read(credentials->jwt_secret, bearer, now_ms, claims, problem);
}
