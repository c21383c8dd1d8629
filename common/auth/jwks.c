#include "common/auth/jwks.h"

#include <jansson.h>
#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <sodium.h>
#include <stdlib.h>

#include "common/base/memory.h"

enum { P256_SIZE = 32, EXPONENT_SIZE_MAX = 4, HASH_SIZE = 32, VERIFIED_COUNT = 4096 };

typedef struct {
    const char *algorithm; /* The one that its type allows, whatever a token asks for. */
    char *id;
    uint32_t fingerprint;
    EVP_PKEY *public_key;
} jwk_t;

struct jwks {
    jwk_t keys[JWKS_KEYS_MAX];
    size_t count;
    /* The hashes of recent tokens, each at the place that it picks, and whose key signed them. */
    struct {
        uint8_t hash[HASH_SIZE];
        uint32_t fingerprint;
    } verified[VERIFIED_COUNT];
};

bytes_t base64_decode(arena_t *arena, bytes_t text, int variant, const char *ignored) {
    uint8_t *data = arena_alloc(arena, text.size + 1);
    size_t size = 0;
    int failed = sodium_base642bin(data, text.size, (const char *)text.data, text.size, ignored,
                                   &size, NULL, variant);
    return (bytes_t){data, failed ? 0 : size};
}

static const char *text_of(const json_t *jwk, const char *name) {
    const char *text = json_string_value(json_object_get(jwk, name));
    return text ? text : "";
}

static bytes_t number_of(const json_t *jwk, const char *name, arena_t *arena) {
    return base64_decode(arena, text_bytes(text_of(jwk, name)),
                         sodium_base64_VARIANT_URLSAFE_NO_PADDING, "=");
}

/* This and the next two give NULL for a key that is not sound. */
static EVP_PKEY *key_from(const char *type, OSSL_PARAM_BLD *builder) {
    OSSL_PARAM *params = OSSL_PARAM_BLD_to_param(builder);
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, type, NULL);
    EVP_PKEY *key = NULL;
    if (params && context && EVP_PKEY_fromdata_init(context) == 1) {
        EVP_PKEY_fromdata(context, &key, EVP_PKEY_PUBLIC_KEY, params);
    }
    EVP_PKEY_CTX_free(context);
    OSSL_PARAM_free(params);
    return key;
}

static EVP_PKEY *rsa_key(bytes_t modulus, bytes_t exponent, OSSL_PARAM_BLD *builder) {
    BIGNUM *n = BN_bin2bn(modulus.data, (int)modulus.size, NULL);
    BIGNUM *e = BN_bin2bn(exponent.data, (int)exponent.size, NULL);
    /* With the exponent 1 anybody could sign, and large numbers would make checking slow. */
    bool is_sound = n && e && BN_num_bits(n) >= RSA_BITS_MIN && BN_num_bits(n) <= RSA_BITS_MAX &&
                    BN_is_odd(e) && !BN_is_one(e) && BN_num_bytes(e) <= EXPONENT_SIZE_MAX &&
                    OSSL_PARAM_BLD_push_BN(builder, OSSL_PKEY_PARAM_RSA_N, n) &&
                    OSSL_PARAM_BLD_push_BN(builder, OSSL_PKEY_PARAM_RSA_E, e);
    EVP_PKEY *key = is_sound ? key_from("RSA", builder) : NULL;
    BN_free(n);
    BN_free(e);
    return key;
}

/* OpenSSL refuses a point that is not on the curve. Some providers drop leading zeros. */
static EVP_PKEY *p256_key(bytes_t x, bytes_t y, OSSL_PARAM_BLD *builder) {
    if (x.size > P256_SIZE || y.size > P256_SIZE) return NULL;
    uint8_t point[1 + 2 * P256_SIZE] = {POINT_CONVERSION_UNCOMPRESSED};
    memcpy(point + 1 + P256_SIZE - x.size, x.data, x.size);
    memcpy(point + sizeof point - y.size, y.data, y.size);
    OSSL_PARAM_BLD_push_utf8_string(builder, OSSL_PKEY_PARAM_GROUP_NAME, "P-256", 0);
    OSSL_PARAM_BLD_push_octet_string(builder, OSSL_PKEY_PARAM_PUB_KEY, point, sizeof point);
    return key_from("EC", builder);
}

static bool is_absent_or(const json_t *jwk, const char *name, const char *value) {
    return !*text_of(jwk, name) || strcmp(text_of(jwk, name), value) == 0;
}

static bool may_verify(const json_t *jwk) {
    const json_t *operations = json_object_get(jwk, "key_ops");
    bool is_allowed = json_array_size(operations) == 0;
    for (size_t i = 0; i < json_array_size(operations); i++) {
        const char *operation = json_string_value(json_array_get(operations, i));
        is_allowed |= operation && strcmp(operation, "verify") == 0;
    }
    return is_allowed && is_absent_or(jwk, "use", "sig");
}

/* It is never 0. */
static uint32_t fingerprint_of(bytes_t number) {
    uint32_t hash[HASH_SIZE / sizeof(uint32_t)];
    crypto_generichash((uint8_t *)hash, sizeof hash, number.data, number.size, NULL, 0);
    return hash[0] | 1;
}

static bool read_key(const json_t *jwk, jwk_t *key) {
    bool is_rsa = strcmp(text_of(jwk, "kty"), "RSA") == 0;
    bool is_p256 =
        strcmp(text_of(jwk, "kty"), "EC") == 0 && strcmp(text_of(jwk, "crv"), "P-256") == 0;
    const char *algorithm = is_rsa ? "RS256" : "ES256";
    if (!(is_rsa || is_p256) || !may_verify(jwk) || !is_absent_or(jwk, "alg", algorithm))
        return false;
    arena_t arena = {0};
    bytes_t first = number_of(jwk, is_rsa ? "n" : "x", &arena);
    bytes_t second = number_of(jwk, is_rsa ? "e" : "y", &arena);
    OSSL_PARAM_BLD *builder = OSSL_PARAM_BLD_new();
    EVP_PKEY *public_key =
        is_rsa ? rsa_key(first, second, builder) : p256_key(first, second, builder);
    OSSL_PARAM_BLD_free(builder);
    ERR_clear_error(); /* Otherwise TLS on this thread would take the errors for its own. */
    if (public_key) {
        *key =
            (jwk_t){algorithm, string_dup(text_of(jwk, "kid")), fingerprint_of(first), public_key};
    }
    arena_fini(&arena);
    return public_key != NULL;
}

static status_t read_keys(const json_t *root, jwks_t *jwks, problem_t *problem) {
    const json_t *list = json_object_get(root, "keys");
    if (!list && json_object_get(root, "jwks_uri")) {
        return problem_set(
            problem, STATUS_FAILED_PRECONDITION,
            "it is a discovery document; set HAP_JWKS_URL to the \"jwks_uri\" in it");
    }
    if (!json_is_array(list) || json_array_size(list) > JWKS_KEYS_MAX) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "it is not JSON with a list of at most %d \"keys\"", JWKS_KEYS_MAX);
    }
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (read_key(json_array_get(list, i), &jwks->keys[jwks->count])) jwks->count++;
    }
    if (jwks->count > 0) return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "it has no signing key for ES256, or for RS256 with %d to %d bits",
                       RSA_BITS_MIN, RSA_BITS_MAX);
}

status_t jwks_parse(bytes_t json, jwks_t **jwks, problem_t *problem) {
    json_t *root = json_loadb((const char *)json.data, json.size, 0, NULL);
    *jwks = memory_new(sizeof **jwks);
    status_t status = read_keys(root, *jwks, problem);
    if (status != STATUS_OK) jwks_destroy(jwks);
    json_decref(root);
    return status;
}

void jwks_destroy(jwks_t **jwks) {
    for (size_t i = 0; i < jwks_count(*jwks); i++) {
        free((*jwks)->keys[i].id);
        EVP_PKEY_free((*jwks)->keys[i].public_key);
    }
    free(*jwks);
    *jwks = NULL;
}

size_t jwks_count(const jwks_t *jwks) {
    return jwks ? jwks->count : 0;
}

static bool is_valid(EVP_PKEY *key, bytes_t content, bytes_t signature) {
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    bool is_good =
        context && EVP_DigestVerifyInit(context, NULL, EVP_sha256(), NULL, key) == 1 &&
        EVP_DigestVerify(context, signature.data, signature.size, content.data, content.size) == 1;
    EVP_MD_CTX_free(context);
    ERR_clear_error();
    return is_good;
}

/* A JWT has the signature's two numbers side by side, and OpenSSL wants them in DER. */
static bool is_valid_ecdsa(EVP_PKEY *key, bytes_t content, bytes_t signature) {
    ECDSA_SIG *pair = signature.size == (size_t)2 * P256_SIZE ? ECDSA_SIG_new() : NULL;
    if (!pair) return false;
    uint8_t *der = NULL;
    int size = ECDSA_SIG_set0(pair, BN_bin2bn(signature.data, P256_SIZE, NULL),
                              BN_bin2bn(signature.data + P256_SIZE, P256_SIZE, NULL))
                   ? i2d_ECDSA_SIG(pair, &der)
                   : 0;
    bool is_good = size > 0 && is_valid(key, content, (bytes_t){der, (size_t)size});
    OPENSSL_free(der);
    ECDSA_SIG_free(pair);
    return is_good;
}

static uint32_t find_signer(const jwks_t *jwks, const signed_t *token) {
    for (const jwk_t *key = jwks->keys; key < jwks->keys + jwks->count; key++) {
        if (strcmp(key->algorithm, token->algorithm) != 0) continue;
        if (token->key_id && *key->id && strcmp(key->id, token->key_id) != 0) continue;
        if (EVP_PKEY_is_a(key->public_key, "RSA")
                ? is_valid(key->public_key, token->content, token->signature)
                : is_valid_ecdsa(key->public_key, token->content, token->signature)) {
            return key->fingerprint;
        }
    }
    return 0;
}

uint32_t jwks_verify(jwks_t *jwks, const signed_t *token) {
    if (!jwks) return 0;
    /* The algorithm and the key's id are part of the content. Its size is hashed too, so that no
     * other split of the same bytes into content and signature has this hash. */
    uint8_t hash[HASH_SIZE];
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, sizeof hash);
    crypto_generichash_update(&state, (const uint8_t *)&token->content.size, sizeof(size_t));
    crypto_generichash_update(&state, token->content.data, token->content.size);
    crypto_generichash_update(&state, token->signature.data, token->signature.size);
    crypto_generichash_final(&state, hash, sizeof hash);
    size_t place = (size_t)(hash[0] << 8 | hash[1]) % VERIFIED_COUNT;
    if (crypto_verify_32(jwks->verified[place].hash, hash) == 0)
        return jwks->verified[place].fingerprint;
    uint32_t fingerprint = find_signer(jwks, token);
    if (fingerprint) {
        memcpy(jwks->verified[place].hash, hash, sizeof hash);
        jwks->verified[place].fingerprint = fingerprint;
    }
    return fingerprint;
}

bool jwks_has_id(const jwks_t *jwks, const char *key_id) {
    for (size_t i = 0; i < jwks_count(jwks); i++) {
        if (strcmp(jwks->keys[i].id, key_id) == 0) return true;
    }
    return false;
}

bool jwks_has_fingerprint(const jwks_t *jwks, uint32_t fingerprint) {
    for (size_t i = 0; i < jwks_count(jwks); i++) {
        if (jwks->keys[i].fingerprint == fingerprint) return true;
    }
    return false;
}
