#include "common/auth/jwt.h"

#include <jansson.h>
#include <sodium.h>
#include <stdio.h>
#include <strings.h>

#include "common/auth/user.h"
#include "common/base/refusal.h"
#include "common/base/utf8.h"

enum { CLOCK_SKEW_SECONDS = 60, MS_PER_SECOND = 1000, TEXT_LENGTH_MAX = 128 };

_Static_assert(sizeof PLATFORM_USER_PREFIX + TEXT_LENGTH_MAX <= USER_ID_SIZE,
               "the longest sub fits");

typedef struct {
    json_t *header;
    json_t *payload;
    signed_t proof;
} jwt_t;

/* Hand-written signers often pad their base64 or use its other alphabet, and that does no harm. */
static json_t *decode_object(const char *start, const char *end, arena_t *arena) {
    bytes_t text = {(const uint8_t *)start, (size_t)(end - start)};
    bytes_t json = base64_decode(arena, text, sodium_base64_VARIANT_URLSAFE_NO_PADDING, "=");
    if (!json.size)
        json = base64_decode(arena, text, sodium_base64_VARIANT_ORIGINAL_NO_PADDING, "=");
    return json_loadb((const char *)json.data, json.size, 0, NULL);
}

static const char *text_of(const json_t *object, const char *name) {
    return json_string_value(json_object_get(object, name));
}

static status_t parse(const char *text, arena_t *arena, jwt_t *jwt, problem_t *problem) {
    const char *first_dot = strchr(text, '.');
    const char *last_dot = strrchr(text, '.');
    if (first_dot == last_dot) return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_TOKEN_UNKNOWN);
    jwt->header = decode_object(text, first_dot, arena);
    jwt->payload = decode_object(first_dot + 1, last_dot, arena);
    jwt->proof = (signed_t){
        .algorithm = text_of(jwt->header, "alg"),
        .key_id = text_of(jwt->header, "kid"),
        .content = {(const uint8_t *)text, (size_t)(last_dot - text)},
        .signature = base64_decode(arena, text_bytes(last_dot + 1),
                                   sodium_base64_VARIANT_URLSAFE_NO_PADDING, NULL),
    };
    /* `crit` lists extensions that a reader must know, and this one knows none. */
    if (jwt->proof.algorithm && json_is_object(jwt->payload) &&
        !json_object_get(jwt->header, "crit")) {
        return STATUS_OK;
    }
    return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_JWT_MALFORMED);
}

static status_t check_secret(text_list_t secrets, const signed_t *proof, problem_t *problem) {
    if (secrets.count == 0) return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_JWT_NOT_ENABLED);
    uint8_t mac[crypto_auth_hmacsha256_BYTES];
    for (size_t i = 0; i < secrets.count && proof->signature.size == sizeof mac; i++) {
        crypto_auth_hmacsha256_state state;
        crypto_auth_hmacsha256_init(&state, (const uint8_t *)secrets.items[i],
                                    strlen(secrets.items[i]));
        crypto_auth_hmacsha256_update(&state, proof->content.data, proof->content.size);
        crypto_auth_hmacsha256_final(&state, mac);
        if (crypto_verify_32(mac, proof->signature.data) == 0) return STATUS_OK;
    }
    return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_JWT_BAD_SIGNATURE);
}

/* A provider signs other things with the same keys, such as notices of a logout. */
static bool signs_in(const char *type) {
    static const char MEDIA[] = "application/";
    if (!type) return true;
    if (strncasecmp(type, MEDIA, strlen(MEDIA)) == 0) type += strlen(MEDIA);
    return strcasecmp(type, "jwt") == 0 || strcasecmp(type, "at+jwt") == 0;
}

static status_t check_provider(const jwt_rules_t *rules, const jwt_t *jwt, uint32_t *signer,
                               problem_t *problem) {
    if (!rules->issuer) return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_JWT_NO_PROVIDER);
    if (!signs_in(text_of(jwt->header, "typ"))) {
        return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_JWT_BAD_TYPE);
    }
    /* This comes before the signature, so that another provider's token causes no fetch of keys. */
    const char *issuer = text_of(jwt->payload, "iss");
    if (!issuer || strcmp(issuer, rules->issuer) != 0) {
        return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_JWT_BAD_ISSUER, .value = rules->issuer);
    }
    *signer = jwks_verify(rules->provider_keys, &jwt->proof);
    if (*signer) return STATUS_OK;
    bool is_known = jwt->proof.key_id && jwks_has_id(rules->provider_keys, jwt->proof.key_id);
    return REFUSE(problem, STATUS_UNAUTHENTICATED,
                  is_known ? KEY_JWT_BAD_PROVIDER_SIGNATURE : KEY_JWT_UNKNOWN_KEY);
}

/* The header only picks between the secrets and the provider's keys. Each of those is used with
 * its own algorithm alone, so a public key can never serve as a secret. */
static status_t check_signature(const jwt_rules_t *rules, const jwt_t *jwt, uint32_t *signer,
                                problem_t *problem) {
    const char *algorithm = jwt->proof.algorithm;
    if (strcasecmp(algorithm, "HS256") == 0)
        return check_secret(rules->secrets, &jwt->proof, problem);
    if (strcmp(algorithm, "RS256") == 0 || strcmp(algorithm, "ES256") == 0) {
        return check_provider(rules, jwt, signer, problem);
    }
    return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_JWT_BAD_ALGORITHM);
}

static bool is_among(const json_t *value, text_list_t texts) {
    for (size_t i = 0; json_is_string(value) && i < texts.count; i++) {
        if (strcmp(json_string_value(value), texts.items[i]) == 0) return true;
    }
    return false;
}

static status_t check_audience(const jwt_rules_t *rules, const json_t *payload, bool is_providers,
                               problem_t *problem) {
    const json_t *audience = json_object_get(payload, "aud");
    /* A provider requires the setting, and adding one must not void the platform's own tokens. */
    bool is_excused =
        !is_providers && (rules->audiences.count == 0 || (rules->issuer && !audience));
    if (is_excused || is_among(audience, rules->audiences)) return STATUS_OK;
    for (size_t i = 0; i < json_array_size(audience); i++) {
        if (is_among(json_array_get(audience, i), rules->audiences)) return STATUS_OK;
    }
    return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_JWT_BAD_AUDIENCE,
                  .values = (char **)rules->audiences.items, .n_values = rules->audiences.count);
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
    const char *text = text_of(payload, name);
    if (text && *text && strlen(text) <= TEXT_LENGTH_MAX) {
        snprintf(out, size, "%s%s", prefix, text);
        utf8_make_printable(out);
        if (strcmp(out + strlen(prefix), text) == 0) return STATUS_OK;
    }
    return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_JWT_BAD_CLAIM, .value = name,
                  .max = TEXT_LENGTH_MAX);
}

/* The first of the claims that the token has a text for; NULL if there is none. */
static const char *find_name_claim(const jwt_rules_t *rules, const json_t *payload) {
    for (size_t i = 0; i < rules->name_claims.count; i++) {
        const char *text = text_of(payload, rules->name_claims.items[i]);
        if (text && *text) return rules->name_claims.items[i];
    }
    return NULL;
}

static status_t read_claims(const jwt_rules_t *rules, const jwt_t *jwt, int64_t now_ms,
                            claims_t *claims, problem_t *problem) {
    const json_t *payload = jwt->payload;
    *claims = (claims_t){.role = HAP__V1__ROLE__ROLE_USER};
    TRY(check_signature(rules, jwt, &claims->signer, problem));
    TRY(check_audience(rules, payload, claims->signer, problem));
    TRY(check_times(payload, now_ms, &claims->expires_ms, problem));
    TRY(read_text(payload, "sub", PLATFORM_USER_PREFIX, claims->user_id, USER_ID_SIZE, problem));
    const char *claim = find_name_claim(rules, payload);
    if (!claims->signer) {
        return read_text(payload, claim ? claim : "name", "", claims->name, USER_NAME_SIZE,
                         problem);
    }
    /* The platform cannot mend what its provider writes, so a bad name must not lock a user out. */
    snprintf(claims->name, TEXT_LENGTH_MAX + 1, "%s", claim ? text_of(payload, claim) : "");
    utf8_make_printable(claims->name);
    return STATUS_OK;
}

status_t jwt_read(const jwt_rules_t *rules, const char *text, int64_t now_ms, claims_t *claims,
                  problem_t *problem) {
    arena_t arena = {0};
    jwt_t jwt = {0};
    status_t status = parse(text, &arena, &jwt, problem);
    if (status == STATUS_OK) status = read_claims(rules, &jwt, now_ms, claims, problem);
    json_decref(jwt.header);
    json_decref(jwt.payload);
    arena_fini(&arena);
    return status;
}
