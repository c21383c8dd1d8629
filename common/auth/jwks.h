/* An identity provider's public keys (a JWK Set, RFC 7517), and checking signatures with them. */
#pragma once

#include <stdbool.h>

#include "common/base/arena.h"
#include "common/base/buffer.h"

enum { JWKS_SIZE_MAX = 256 * 1024, JWKS_KEYS_MAX = 64, RSA_BITS_MIN = 2048, RSA_BITS_MAX = 8192 };

typedef struct jwks jwks_t;

/* Keeps the keys that can check RS256 or ES256, and skips the others. Fails if none is left, and
 * with FAILED_PRECONDITION for a discovery document, which no later reading will mend. */
MUST_CHECK status_t jwks_parse(bytes_t json, jwks_t **jwks, problem_t *problem);
void jwks_destroy(jwks_t **jwks);

size_t jwks_count(const jwks_t *jwks);

typedef struct {
    const char *algorithm;
    const char *key_id; /* NULL if the token names none; every key is then tried. */
    bytes_t content;
    bytes_t signature;
} signed_t;

/* The fingerprint of the key that made the signature, or 0. `jwks` may be NULL here and below. A
 * good signature is remembered, so checking it again costs only a hash. */
uint32_t jwks_verify(jwks_t *jwks, const signed_t *token);

bool jwks_has_id(const jwks_t *jwks, const char *key_id);
bool jwks_has_fingerprint(const jwks_t *jwks, uint32_t fingerprint);

/* Decodes one of libsodium's variants of base64, skipping the characters in `ignored`, which may be
 * NULL. The result is empty if the text is not of that variant. */
bytes_t base64_decode(arena_t *arena, bytes_t text, int variant, const char *ignored);
