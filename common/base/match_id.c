#include "common/base/match_id.h"

#include <sodium.h>
#include <string.h>
#include <strings.h>

static const char alphabet[] = "abcdefghijklmnopqrstuvwxyz234567";
static const char spaces[] = " \t\r\n";
static const char *const names[GAME_COUNT] = {"hap-hunt", "gyul-hap"};

const char *game_name(game_kind_t game) {
    return names[game];
}

bool game_parse(const char *text, game_kind_t *game) {
    text += strspn(text, spaces);
    for (int i = 0; i < GAME_COUNT; i++) {
        size_t size = strlen(names[i]);
        if (strncasecmp(text, names[i], size) != 0) continue;
        if (text[size + strspn(text + size, spaces)] != '\0') continue;
        *game = (game_kind_t)i;
        return true;
    }
    return false;
}

void match_id_derive(char id[MATCH_ID_SIZE], game_kind_t game, const uint8_t key[32],
                     const char *creator, const char *request_id) {
    uint8_t digest[MATCH_ID_LENGTH];
    crypto_generichash_state state;
    crypto_generichash_init(&state, key, 32, sizeof digest);
    crypto_generichash_update(&state, (const uint8_t *)creator, strlen(creator) + 1);
    crypto_generichash_update(&state, (const uint8_t *)request_id, strlen(request_id));
    crypto_generichash_final(&state, digest, sizeof digest);
    id[0] = names[game][0];
    for (int i = 1; i < MATCH_ID_LENGTH; i++) id[i] = alphabet[digest[i] % (sizeof alphabet - 1)];
    id[MATCH_ID_LENGTH] = '\0';
}

bool match_id_is_valid(const char *id) {
    if (id[0] != names[GAME_HUNT][0] && id[0] != names[GAME_GYUL][0]) return false;
    return strspn(id, alphabet) == MATCH_ID_LENGTH && id[MATCH_ID_LENGTH] == '\0';
}

game_kind_t match_id_game(const char *id) {
    return id[0] == names[GAME_HUNT][0] ? GAME_HUNT : GAME_GYUL;
}

void match_id_switch_game(char id[MATCH_ID_SIZE]) {
    id[0] = names[match_id_game(id) == GAME_HUNT ? GAME_GYUL : GAME_HUNT][0];
}
