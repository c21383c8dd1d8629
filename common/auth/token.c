/* A token is its role's prefix, then in base64url: the claims and a MAC of the role and the claims.
 * The claims are the expiry in seconds, then either a user's id and name, each ending in NUL, or a
 * match id, a seat and a generation. */
#include "common/auth/token.h"

#include <assert.h>
#include <sodium.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/refusal.h"

enum {
    MAC_SIZE = 16,
    EXPIRY_SIZE = 5,
    GENERATION_SIZE = 4,
    SEAT_AT = EXPIRY_SIZE + MATCH_ID_LENGTH,
    MATCH_CLAIMS_SIZE = SEAT_AT + 1 + GENERATION_SIZE,
    PACKED_SIZE_MAX = EXPIRY_SIZE + USER_ID_SIZE + USER_NAME_SIZE + MAC_SIZE,
    BASE64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING,
    MS_PER_SECOND = 1000,
};

static const char *const prefixes[] = {
    [HAP__V1__ROLE__ROLE_USER] = "user_",   [HAP__V1__ROLE__ROLE_HOST] = "host_",
    [HAP__V1__ROLE__ROLE_SEAT] = "seat_",   [HAP__V1__ROLE__ROLE_SPECTATOR] = "watch_",
    [HAP__V1__ROLE__ROLE_CLAIM] = "claim_",
};

static Hap__V1__Role role_of(const char *text) {
    for (size_t role = 0; role < COUNT_OF(prefixes); role++) {
        const char *prefix = prefixes[role];
        if (prefix && strncmp(text, prefix, strlen(prefix)) == 0) return (Hap__V1__Role)role;
    }
    return HAP__V1__ROLE__ROLE_UNSPECIFIED;
}

bool token_has_prefix(const char *text) {
    return role_of(text) != HAP__V1__ROLE__ROLE_UNSPECIFIED;
}

static void put_number(uint8_t *out, size_t size, uint64_t number) {
    for (size_t i = 0; i < size; i++) out[i] = (uint8_t)(number >> (8 * i));
}

static uint64_t get_number(const uint8_t *in, size_t size) {
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++) number |= (uint64_t)in[i] << (8 * i);
    return number;
}

static void compute_mac(const keys_t *keys, Hap__V1__Role role, bytes_t claims, uint8_t *mac) {
    uint8_t role_byte = (uint8_t)role;
    crypto_generichash_state state;
    crypto_generichash_init(&state, keys->token, KEY_SIZE, MAC_SIZE);
    crypto_generichash_update(&state, &role_byte, 1);
    crypto_generichash_update(&state, claims.data, claims.size);
    crypto_generichash_final(&state, mac, MAC_SIZE);
}

static size_t pack_claims(const claims_t *claims, uint8_t *packed) {
    put_number(packed, EXPIRY_SIZE, (uint64_t)(claims->expires_ms / MS_PER_SECOND));
    if (claims->role == HAP__V1__ROLE__ROLE_USER) {
        char *name = stpcpy((char *)packed + EXPIRY_SIZE, claims->user_id) + 1;
        return (size_t)(stpcpy(name, claims->name) + 1 - (char *)packed);
    }
    assert(claims->seat <= UINT8_MAX);
    memcpy(packed + EXPIRY_SIZE, claims->match_id, MATCH_ID_LENGTH);
    packed[SEAT_AT] = (uint8_t)claims->seat;
    put_number(packed + SEAT_AT + 1, GENERATION_SIZE, claims->generation);
    return MATCH_CLAIMS_SIZE;
}

static bool take_text(bytes_t *rest, char *out, size_t capacity) {
    size_t length = strnlen((const char *)rest->data, rest->size);
    if (length == rest->size || length >= capacity) return false;
    memcpy(out, rest->data, length + 1);
    *rest = (bytes_t){rest->data + length + 1, rest->size - length - 1};
    return true;
}

static bool unpack_claims(bytes_t packed, claims_t *claims) {
    claims->expires_ms = (int64_t)get_number(packed.data, EXPIRY_SIZE) * MS_PER_SECOND;
    if (claims->role == HAP__V1__ROLE__ROLE_USER) {
        bytes_t rest = {packed.data + EXPIRY_SIZE, packed.size - EXPIRY_SIZE};
        return take_text(&rest, claims->user_id, USER_ID_SIZE) &&
               take_text(&rest, claims->name, USER_NAME_SIZE);
    }
    if (packed.size != MATCH_CLAIMS_SIZE) return false;
    memcpy(claims->match_id, packed.data + EXPIRY_SIZE, MATCH_ID_LENGTH);
    claims->seat = packed.data[SEAT_AT];
    claims->generation = (uint32_t)get_number(packed.data + SEAT_AT + 1, GENERATION_SIZE);
    return true;
}

char *token_mint(arena_t *arena, const keys_t *keys, const claims_t *claims) {
    assert((size_t)claims->role < COUNT_OF(prefixes) && prefixes[claims->role]);
    uint8_t packed[PACKED_SIZE_MAX];
    size_t size = pack_claims(claims, packed);
    compute_mac(keys, claims->role, (bytes_t){packed, size}, packed + size);
    size += MAC_SIZE;

    const char *prefix = prefixes[claims->role];
    size_t encoded_size = sodium_base64_encoded_len(size, BASE64);
    char *token = arena_alloc(arena, strlen(prefix) + encoded_size);
    sodium_bin2base64(stpcpy(token, prefix), encoded_size, packed, size, BASE64);
    return token;
}

char *token_for_match(arena_t *arena, const keys_t *keys, Hap__V1__Role role, const char *match_id,
                      uint32_t seat, uint32_t generation, int64_t issued_ms) {
    claims_t claims = {.role = role,
                       .seat = seat,
                       .generation = generation,
                       .expires_ms = issued_ms + MATCH_TOKEN_LIFETIME_MS};
    memcpy(claims.match_id, match_id, strnlen(match_id, MATCH_ID_LENGTH));
    return token_mint(arena, keys, &claims);
}

/* libsodium reads bytes above 127 as base64 digits where `char` is signed. */
static bool is_ascii(const char *text) {
    for (; *text; text++) {
        if ((unsigned char)*text > 127) return false;
    }
    return true;
}

/* Returns the size of the claims in `packed`, which the MAC follows; 0 if the text is no token. */
static size_t decode(const char *text, uint8_t packed[PACKED_SIZE_MAX], claims_t *claims) {
    *claims = (claims_t){.role = role_of(text)};
    if (claims->role == HAP__V1__ROLE__ROLE_UNSPECIFIED || !is_ascii(text)) return 0;
    const char *encoded = text + strlen(prefixes[claims->role]);
    size_t size = 0;
    int failed = sodium_base642bin(packed, PACKED_SIZE_MAX, encoded, strlen(encoded), NULL, &size,
                                   NULL, BASE64);
    if (failed || size < EXPIRY_SIZE + MAC_SIZE) return 0;
    return unpack_claims((bytes_t){packed, size - MAC_SIZE}, claims) ? size - MAC_SIZE : 0;
}

bool token_peek(const char *text, claims_t *claims) {
    uint8_t packed[PACKED_SIZE_MAX];
    return decode(text, packed, claims) > 0 &&
           (claims->role == HAP__V1__ROLE__ROLE_USER || match_id_is_valid(claims->match_id));
}

static bool verify_token(const keys_t *keys, const char *text, claims_t *claims) {
    uint8_t packed[PACKED_SIZE_MAX];
    size_t size = decode(text, packed, claims);
    if (size == 0) return false;
    uint8_t mac[MAC_SIZE];
    compute_mac(keys, claims->role, (bytes_t){packed, size}, mac);
    return crypto_verify_16(mac, packed + size) == 0;
}

status_t token_read(const keys_t *keys, const char *text, int64_t now_ms, claims_t *claims,
                    problem_t *problem) {
    if (!verify_token(keys, text, claims)) {
        return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_TOKEN_ALTERED);
    }
    if (now_ms >= claims->expires_ms) {
        return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_TOKEN_EXPIRED);
    }
    return STATUS_OK;
}
