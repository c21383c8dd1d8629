#include "common/auth/platform_jwt.h"

#include <jansson.h>
#include <jwt.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/auth/credentials.h"
#include "common/base/refusal.h"
#include "common/base/utf8.h"

enum { CLOCK_SKEW_SECONDS = 60, MS_PER_SECOND = 1000, TEXT_LENGTH_MAX = 128 };

_Static_assert(sizeof "u:" + TEXT_LENGTH_MAX <= USER_ID_SIZE, "the longest sub fits");

/* libjwt lets the token choose the algorithm, and 1.10 compares signatures with strcmp(). So the
 * signature is checked here first, as HS256 whatever the header says, and libjwt sees only what the
 * platform signed. */
static bool is_signed(const char *secret, const char *text) {
    enum { BASE64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING };
    const char *dot = strrchr(text, '.');
    if (!dot) return false;
    uint8_t mac[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, (const uint8_t *)secret, strlen(secret));
    crypto_auth_hmacsha256_update(&state, (const uint8_t *)text, (size_t)(dot - text));
    crypto_auth_hmacsha256_final(&state, mac);
    char expected[sodium_base64_ENCODED_LEN(sizeof mac, BASE64)];
    sodium_bin2base64(expected, sizeof expected, mac, sizeof mac, BASE64);
    return strlen(dot + 1) == sizeof expected - 1 &&
           sodium_memcmp(expected, dot + 1, sizeof expected) == 0;
}

/* NULL unless the token is a well-formed HS256 JWT. */
static json_t *decode(const char *secret, const char *text) {
    jwt_t *jwt = NULL;
    if (jwt_decode(&jwt, text, (const uint8_t *)secret, (int)strlen(secret)) != 0) return NULL;
    char *grants = jwt_get_alg(jwt) == JWT_ALG_HS256 ? jwt_get_grants_json(jwt, NULL) : NULL;
    json_t *payload = grants ? json_loads(grants, 0, NULL) : NULL;
    free(grants);
    jwt_free(jwt);
    return payload;
}

static status_t check_times(const json_t *payload, int64_t now_ms, int64_t *expires_ms,
                            problem_t *problem) {
    double now = (double)now_ms / MS_PER_SECOND;
    double expires = json_number_value(json_object_get(payload, "exp"));
    if (expires == 0 || expires > now + JWT_LIFETIME_MAX_SECONDS + CLOCK_SKEW_SECONDS) {
        return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_JWT_BAD_EXPIRY,
                      .max = JWT_LIFETIME_MAX_SECONDS / 3600);
    }
    if (expires <= now) {
        return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_JWT_EXPIRED);
    }
    if (json_number_value(json_object_get(payload, "nbf")) > now + CLOCK_SKEW_SECONDS) {
        return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_JWT_NOT_YET_VALID);
    }
    *expires_ms = (int64_t)(expires * MS_PER_SECOND);
    return STATUS_OK;
}

static status_t read_text(const json_t *payload, const char *name, const char *prefix, char *out,
                          size_t size, problem_t *problem) {
    const char *text = json_string_value(json_object_get(payload, name));
    if (text && *text && strlen(text) <= TEXT_LENGTH_MAX) {
        snprintf(out, size, "%s%s", prefix, text);
        utf8_make_printable(out);
        if (strcmp(out + strlen(prefix), text) == 0) return STATUS_OK;
    }
    return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_JWT_BAD_CLAIM, .value = name,
                  .max = TEXT_LENGTH_MAX);
}

static status_t read_claims(const json_t *payload, int64_t now_ms, claims_t *claims,
                            problem_t *problem) {
    *claims = (claims_t){.role = HAP__V1__ROLE__ROLE_USER};
    TRY(check_times(payload, now_ms, &claims->expires_ms, problem));
    TRY(read_text(payload, "sub", "u:", claims->user_id, USER_ID_SIZE, problem));
    return read_text(payload, "name", "", claims->name, USER_NAME_SIZE, problem);
}

status_t platform_jwt_read(const char *secret, const char *text, int64_t now_ms, claims_t *claims,
                           problem_t *problem) {
    json_t *payload = is_signed(secret, text) ? decode(secret, text) : NULL;
    if (!payload) {
        return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_JWT_BAD_SIGNATURE);
    }
    status_t status = read_claims(payload, now_ms, claims, problem);
    json_decref(payload);
    return status;
}
