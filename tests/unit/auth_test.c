#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <sodium.h>
#include <string.h>

#include "common/auth/credentials.h"
#include "common/base/hash_map.h"
#include "common/base/memory.h"

#define NOW_MS INT64_C(1800000000000)

static const char match_id[] = "habcdefghijklmno";
static const char jwt_secret[] = "thirty-two characters, or more than that";
static const char hs256[] = "{\"alg\":\"HS256\",\"typ\":\"JWT\"}";

static arena_t arena;
static keys_t keys;
static keys_t other_keys;
static credentials_t credentials;
static claims_t claims;
static problem_t problem;

static int set_up(void **state) {
    (void)state;
    static const char *api_keys[] = {"old-key", "seat_new.key.too"};
    static const char *secrets[] = {jwt_secret};
    keys_derive(&keys, "a secret for tests");
    keys_derive(&other_keys, "another secret");
    credentials = (credentials_t){.keys = &keys, .jwt.secrets = {secrets, 1}};
    return credentials_add_keys(&credentials, HAP__V1__ROLE__ROLE_PLATFORM,
                                (text_list_t){api_keys, 2}, &problem);
}

static int tear_down(void **state) {
    (void)state;
    arena_fini(&arena);
    return 0;
}

static status_t check(const char *bearer) {
    return credentials_check(&credentials, bearer, NOW_MS, &claims, &problem);
}

static char *seat_token(const keys_t *with) {
    return token_for_match(&arena, with, HAP__V1__ROLE__ROLE_SEAT, match_id, 5, 70000, NOW_MS);
}

/* Tokens outlive upgrades. This one was worked out apart, with Python's hashlib. */
static void a_token_keeps_its_form_and_its_claims(void **state) {
    (void)state;
    assert_string_equal(seat_token(&keys),
                        "seat_gGztcABoYWJjZGVmZ2hpamtsbW5vBXARAQAIkeBhwHDiYGEq_3u3Szd2");
    assert_int_equal(check(seat_token(&keys)), STATUS_OK);
    assert_int_equal(claims.role, HAP__V1__ROLE__ROLE_SEAT);
    assert_string_equal(claims.match_id, match_id);
    assert_int_equal(claims.seat, 5);
    assert_int_equal(claims.generation, 70000);

    int64_t end_ms = NOW_MS + MATCH_TOKEN_LIFETIME_MS;
    assert_int_equal(token_read(&keys, seat_token(&keys), end_ms - 1, &claims, &problem),
                     STATUS_OK);
    assert_int_equal(token_read(&keys, seat_token(&keys), end_ms, &claims, &problem),
                     STATUS_UNAUTHENTICATED);
    assert_non_null(strstr(problem.text, "expired"));
}

static void a_guest_token_holds_the_longest_id_and_name(void **state) {
    (void)state;
    claims_t guest = {.role = HAP__V1__ROLE__ROLE_USER, .expires_ms = NOW_MS + 1000};
    memset(guest.user_id, 'i', USER_ID_SIZE - 1);
    memset(guest.name, 'n', USER_NAME_SIZE - 1);
    assert_int_equal(check(token_mint(&arena, &keys, &guest)), STATUS_OK);
    assert_string_equal(claims.user_id, guest.user_id);
    assert_string_equal(claims.name, guest.name);
}

static void no_changed_token_passes(void **state) {
    (void)state;
    char *token = seat_token(&keys);
    for (char *at = token; *at; at++) {
        char original = *at;
        for (int byte = 0; byte < 256; byte++) {
            *at = (char)byte;
            assert_int_equal(check(token), *at == original ? STATUS_OK : STATUS_UNAUTHENTICATED);
        }
        *at = original;
    }
    assert_int_equal(check(arena_printf(&arena, "%sA", token)), STATUS_UNAUTHENTICATED);
    assert_int_equal(check(arena_printf(&arena, "host%s", token + 4)), STATUS_UNAUTHENTICATED);
    assert_int_equal(check(seat_token(&other_keys)), STATUS_UNAUTHENTICATED);
    assert_true(token_peek(seat_token(&other_keys), &claims));
    assert_string_equal(claims.match_id, match_id);
}

static void each_api_key_passes_and_nothing_like_it(void **state) {
    (void)state;
    assert_int_equal(check("old-key"), STATUS_OK);
    assert_int_equal(check("seat_new.key.too"), STATUS_OK);
    assert_int_equal(claims.role, HAP__V1__ROLE__ROLE_PLATFORM);
    const char *const others[] = {"", "old-ke", "old-key ", "OLD-KEY", "old-key,seat_new.key.too"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        assert_int_equal(check(others[i]), STATUS_UNAUTHENTICATED);
    }
}

static void a_moderators_key_is_no_api_key(void **state) {
    (void)state;
    const char *given[] = {"a moderator's", "old-key"};
    credentials_t both = credentials;
    assert_int_equal(credentials_add_keys(&both, HAP__V1__ROLE__ROLE_MODERATOR,
                                          (text_list_t){given, 2}, &problem),
                     STATUS_INVALID_ARGUMENT);
    assert_non_null(strstr(problem.text, "must differ"));
    assert_int_equal(credentials_check(&both, given[0], NOW_MS, &claims, &problem), STATUS_OK);
    assert_int_equal(claims.role, HAP__V1__ROLE__ROLE_MODERATOR);
}

static const char *base64(bytes_t bytes) {
    size_t size = 2 * bytes.size + 4;
    return sodium_bin2base64(arena_alloc(&arena, size), size, bytes.data, bytes.size,
                             sodium_base64_VARIANT_URLSAFE_NO_PADDING);
}

/* Signs with HMAC-SHA-256, whatever the header says; with no secret, not at all. */
static const char *sign(const char *head, const char *secret) {
    if (!secret) return arena_printf(&arena, "%s.", head);
    uint8_t mac[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, (const uint8_t *)secret, strlen(secret));
    crypto_auth_hmacsha256_update(&state, (const uint8_t *)head, strlen(head));
    crypto_auth_hmacsha256_final(&state, mac);
    return arena_printf(&arena, "%s.%s", head, base64((bytes_t){mac, sizeof mac}));
}

static const char *jwt(const char *header, const char *payload, const char *secret) {
    return sign(
        arena_printf(&arena, "%s.%s", base64(text_bytes(header)), base64(text_bytes(payload))),
        secret);
}

static void a_jwt_passes_only_as_hs256_with_the_secret(void **state) {
    (void)state;
    const char *payload = "{\"sub\":\"7\",\"name\":\"결\",\"exp\":1800000060.5}";
    const char *const good_headers[] = {hs256, "{\"alg\":\"hs256\"}", "{\"alg\":\"HS256\"}"};
    for (size_t i = 0; i < COUNT_OF(good_headers); i++) {
        assert_int_equal(check(jwt(good_headers[i], payload, jwt_secret)), STATUS_OK);
        assert_int_equal(claims.role, HAP__V1__ROLE__ROLE_USER);
        assert_string_equal(claims.user_id, "u:7");
        assert_string_equal(claims.name, "결");
    }
    /* Release 0.1.0 took padding and the other alphabet. */
    const char *plain_base64 =
        "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiI3IiwibmFtZSI6Ij8/Pz4+PiIsImV4cCI6MTgwMDAwMDA2MH0=";
    assert_int_equal(check(sign(plain_base64, jwt_secret)), STATUS_OK);
    const char *const headers[] = {"{\"alg\":\"none\"}", "{\"alg\":\"HS512\"}",
                                   "{\"alg\":\"RS256\"}", "{}", "x"};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        assert_int_equal(check(jwt(headers[i], payload, NULL)), STATUS_UNAUTHENTICATED);
        assert_int_equal(check(jwt(headers[i], payload, jwt_secret)), STATUS_UNAUTHENTICATED);
    }
    assert_int_equal(check(jwt(hs256, payload, NULL)), STATUS_UNAUTHENTICATED);
    assert_int_equal(check(jwt(hs256, payload, "another")), STATUS_UNAUTHENTICATED);

    credentials_t without = {.keys = &keys};
    assert_int_equal(
        credentials_check(&without, jwt(hs256, payload, ""), NOW_MS, &claims, &problem),
        STATUS_UNAUTHENTICATED);
}

static void a_jwt_needs_a_user_a_name_and_a_near_expiry(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"{\"sub\":\"7\",\"name\":\"a\"}", "\"exp\""},
        {"{\"sub\":\"7\",\"name\":\"a\",\"exp\":\"1800000060\"}", "\"exp\""},
        {"{\"sub\":\"7\",\"name\":\"a\",\"exp\":1800090000}", "at most 24 hours"},
        {"{\"sub\":\"7\",\"name\":\"a\",\"exp\":1800000000}", "expired"},
        {"{\"sub\":\"7\",\"name\":\"a\",\"exp\":1800000900,\"nbf\":1800000600}", "not valid yet"},
        {"{\"sub\":7,\"name\":\"a\",\"exp\":1800000060}", "\"sub\""},
        {"{\"sub\":\"7\\n\",\"name\":\"a\",\"exp\":1800000060}", "\"sub\""},
        {"{\"sub\":\"7\",\"exp\":1800000060}", "\"name\""},
        {arena_printf(&arena, "{\"sub\":\"%129d\",\"name\":\"a\",\"exp\":1800000060}", 7),
         "128 bytes"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(check(jwt(hs256, cases[i][0], jwt_secret)), STATUS_UNAUTHENTICATED);
        if (!strstr(problem.text, cases[i][1])) fail_msg("case %zu gave: %s", i, problem.text);
    }
}

static uint64_t digest_of(const keys_t *with, const char *first, const char *second) {
    uint64_t digest = 0;
    keys_digest(with, (bytes_t[]){text_bytes(first), text_bytes(second)}, 2, (uint8_t *)&digest);
    return digest;
}

static void what_derives_from_the_secret_is_bound_to_it(void **state) {
    (void)state;
    assert_true(digest_of(&keys, "ab", "c") != digest_of(&keys, "a", "bc"));
    assert_true(digest_of(&keys, "", "a") != digest_of(&keys, "a", ""));
    assert_true(digest_of(&keys, "a", "b") != digest_of(&other_keys, "a", "b"));

    char invitation[INVITATION_SIZE];
    keys_invitation(&keys, match_id, invitation);
    assert_true(keys_invitation_is_valid(&keys, match_id, invitation));
    assert_false(keys_invitation_is_valid(&keys, "hbbcdefghijklmno", invitation));
    assert_false(keys_invitation_is_valid(&other_keys, match_id, invitation));
    assert_false(keys_invitation_is_valid(&keys, match_id, ""));

    uint8_t signature[SIGNATURE_SIZE];
    keys_sign(&keys, text_bytes("log"), signature);
    assert_true(signature_is_valid(keys.export_public, text_bytes("log"), signature));
    assert_false(signature_is_valid(keys.export_public, text_bytes("lag"), signature));
    assert_false(signature_is_valid(other_keys.export_public, text_bytes("log"), signature));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_token_keeps_its_form_and_its_claims),
        cmocka_unit_test(a_guest_token_holds_the_longest_id_and_name),
        cmocka_unit_test(no_changed_token_passes),
        cmocka_unit_test(each_api_key_passes_and_nothing_like_it),
        cmocka_unit_test(a_moderators_key_is_no_api_key),
        cmocka_unit_test(a_jwt_passes_only_as_hs256_with_the_secret),
        cmocka_unit_test(a_jwt_needs_a_user_a_name_and_a_near_expiry),
        cmocka_unit_test(what_derives_from_the_secret_is_bound_to_it),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
