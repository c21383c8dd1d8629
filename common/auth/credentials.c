#include "common/auth/credentials.h"

#include <assert.h>
#include <sodium.h>
#include <string.h>

#include "common/auth/user.h"
#include "common/base/memory.h"
#include "common/base/refusal.h"

/* Keys are compared by their hashes, so that not even their lengths show in the time taken. */
static void hash_api_key(const char *key, size_t length, uint8_t hash[KEY_SIZE]) {
    crypto_generichash(hash, KEY_SIZE, (const uint8_t *)key, length, NULL, 0);
}

/* The role of the key with this text; unspecified if there is none. */
static Hap__V1__Role role_of_key(const credentials_t *credentials, const char *text,
                                 size_t length) {
    uint8_t hash[KEY_SIZE];
    hash_api_key(text, length, hash);
    Hap__V1__Role role = HAP__V1__ROLE__ROLE_UNSPECIFIED;
    for (size_t i = 0; i < credentials->api_key_count; i++) {
        if (crypto_verify_32(hash, credentials->api_keys[i].hash) == 0) {
            role = credentials->api_keys[i].role;
        }
    }
    return role;
}

static status_t add_key(credentials_t *credentials, Hap__V1__Role role, const char *key,
                        problem_t *problem) {
    size_t length = strlen(key);
    bool fits_a_header = length <= API_KEY_LENGTH_MAX;
    for (size_t i = 0; i < length; i++) fits_a_header &= key[i] >= ' ' && key[i] <= '~';
    if (!fits_a_header) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "each key must be at most %d printable ASCII characters",
                           API_KEY_LENGTH_MAX);
    }
    Hap__V1__Role earlier = role_of_key(credentials, key, length);
    if (earlier && earlier != role) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "a moderator's key must differ from every API key");
    }
    api_key_t *added = &credentials->api_keys[credentials->api_key_count++];
    hash_api_key(key, length, added->hash);
    added->role = role;
    return STATUS_OK;
}

status_t credentials_add_keys(credentials_t *credentials, Hap__V1__Role role, text_list_t keys,
                              problem_t *problem) {
    if (keys.count > API_KEYS_MAX) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "give at most %d keys", API_KEYS_MAX);
    }
    assert(credentials->api_key_count + keys.count <= COUNT_OF(credentials->api_keys));
    for (size_t i = 0; i < keys.count; i++) TRY(add_key(credentials, role, keys.items[i], problem));
    return STATUS_OK;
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
    *claims = (claims_t){.role = role_of_key(credentials, bearer, length)};
    if (claims->role) return STATUS_OK;
    if (ours) return STATUS_UNAUTHENTICATED;
    TRY(jwt_read(&credentials->jwt, bearer, now_ms, claims, problem));
    if (!claims->name[0]) user_default_name(credentials->keys, claims->user_id, claims->name);
    return STATUS_OK;
}
