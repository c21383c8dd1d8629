#include "common/auth/user.h"

#include <sodium.h>
#include <stdio.h>

#include "common/base/hash_map.h"
#include "common/base/memory.h"
#include "common/base/refusal.h"

enum { HALF_SIZE = REQUEST_DIGEST_SIZE, HASH_SIZE = 2 * HALF_SIZE, CIPHER_ROUNDS = 4 };
_Static_assert(PLAYER_ID_LENGTH == 2 * HASH_SIZE, "an id is the hash in hex");

bool user_is_guest(const char *user_id) {
    return strncmp(user_id, "g:", 2) == 0;
}

bool user_is_erased(const char *user_id) {
    return user_id[0] == ERASED_USER_PREFIX[0];
}

bool user_is_platforms(const char *user_id) {
    return strncmp(user_id, PLATFORM_USER_PREFIX, strlen(PLATFORM_USER_PREFIX)) == 0;
}

char *user_from_platform_id(const char *platform_id, arena_t *arena) {
    return arena_printf(arena, "%s%s", PLATFORM_USER_PREFIX, platform_id);
}

char *user_platform_id(const char *user_id) {
    return user_id && user_is_platforms(user_id) ? (char *)user_id + strlen(PLATFORM_USER_PREFIX)
                                                 : "";
}

bool user_is_person(const char *user_id) {
    return user_is_platforms(user_id) || user_is_guest(user_id);
}

status_t user_of_call(const Hap__Internal__V1__Caller *caller, const char *named, arena_t *arena,
                      const char **user_id, problem_t *problem) {
    if (caller->role == HAP__V1__ROLE__ROLE_PLATFORM ||
        caller->role == HAP__V1__ROLE__ROLE_MODERATOR) {
        if (!*named)
            return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_USER_ID_MISSING, .field = "userId");
        *user_id = user_from_platform_id(named, arena);
        return STATUS_OK;
    }
    if (caller->role != HAP__V1__ROLE__ROLE_USER)
        return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_USER_NEEDS_TOKEN);
    if (*named)
        return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_USER_ID_NEEDS_KEY, .field = "userId");
    *user_id = caller->user_id;
    return STATUS_OK;
}

player_key_t player_key(const char *user_id) {
    uint8_t hash[HASH_SIZE];
    crypto_generichash(hash, sizeof hash, (const uint8_t *)user_id, strlen(user_id), NULL, 0);
    player_key_t key;
    sodium_bin2hex(key.text, sizeof key.text, hash, sizeof hash);
    return key;
}

/* A Feistel network over the keyed digest: the same rounds in reverse order undo it. */
static bool encipher(const keys_t *keys, const char *from, bool backwards, char *to) {
    uint8_t block[HASH_SIZE];
    if (strlen(from) != PLAYER_ID_LENGTH ||
        sodium_hex2bin(block, sizeof block, from, PLAYER_ID_LENGTH, NULL, NULL, NULL) != 0)
        return false;
    for (unsigned step = 0; step < CIPHER_ROUNDS; step++) {
        uint8_t round = backwards ? CIPHER_ROUNDS - 1 - step : step;
        uint8_t *changed = block + round % 2 * HALF_SIZE;
        const uint8_t *kept = block + (1 - round % 2) * HALF_SIZE;
        bytes_t parts[] = {text_bytes("player"), {&round, 1}, {kept, HALF_SIZE}};
        uint8_t mask[HALF_SIZE];
        keys_digest(keys, parts, COUNT_OF(parts), mask);
        for (size_t i = 0; i < HALF_SIZE; i++) changed[i] ^= mask[i];
    }
    sodium_bin2hex(to, PLAYER_ID_LENGTH + 1, block, sizeof block);
    return true;
}

char *player_id_of(const keys_t *keys, const char *key, arena_t *arena) {
    char *id = arena_alloc(arena, PLAYER_ID_LENGTH + 1);
    encipher(keys, key, false, id);
    return id;
}

void user_default_name(const keys_t *keys, const char *user_id, char name[USER_NAME_SIZE]) {
    char id[PLAYER_ID_LENGTH + 1];
    encipher(keys, player_key(user_id).text, false, id);
    snprintf(name, USER_NAME_SIZE, "Player %.4s", id);
}

status_t player_id_parse(const keys_t *keys, const char *player_id, player_key_t *key,
                         problem_t *problem) {
    if (encipher(keys, player_id, true, key->text)) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_USER_BAD_PLAYER_ID, .field = "playerId",
                  .count = PLAYER_ID_LENGTH);
}

status_t player_of_call(const keys_t *keys, const Hap__Internal__V1__Caller *caller,
                        const char *player_id, const char *named, arena_t *arena, player_key_t *key,
                        problem_t *problem) {
    if (*player_id && *named)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_USER_TWO_IDS, .field = "playerId");
    if (*player_id) return player_id_parse(keys, player_id, key, problem);
    const char *user_id = "";
    TRY(user_of_call(caller, named, arena, &user_id, problem));
    *key = player_key(user_id);
    return STATUS_OK;
}
