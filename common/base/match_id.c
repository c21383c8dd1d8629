#include "common/base/match_id.h"

#include <sodium.h>
#include <string.h>

enum { RESOLVER_LETTER = 'h', SCORING_LETTER = 'g' };

static const char alphabet[] = "abcdefghijklmnopqrstuvwxyz234567";

void match_id_derive(char id[MATCH_ID_SIZE], service_kind_t service, const uint8_t key[32],
                     const char *creator, const char *request_id) {
    uint8_t digest[MATCH_ID_LENGTH];
    crypto_generichash_state state;
    crypto_generichash_init(&state, key, 32, sizeof digest);
    crypto_generichash_update(&state, (const uint8_t *)creator, strlen(creator) + 1);
    crypto_generichash_update(&state, (const uint8_t *)request_id, strlen(request_id));
    crypto_generichash_final(&state, digest, sizeof digest);
    id[0] = service == SERVICE_RESOLVER ? RESOLVER_LETTER : SCORING_LETTER;
    for (int i = 1; i < MATCH_ID_LENGTH; i++) id[i] = alphabet[digest[i] % (sizeof alphabet - 1)];
    id[MATCH_ID_LENGTH] = '\0';
}

bool match_id_is_valid(const char *id) {
    if (id[0] != RESOLVER_LETTER && id[0] != SCORING_LETTER) return false;
    return strspn(id, alphabet) == MATCH_ID_LENGTH && id[MATCH_ID_LENGTH] == '\0';
}

service_kind_t match_id_service(const char *id) {
    return id[0] == RESOLVER_LETTER ? SERVICE_RESOLVER : SERVICE_SCORING;
}

void match_id_switch_service(char id[MATCH_ID_SIZE]) {
    id[0] = id[0] == RESOLVER_LETTER ? SCORING_LETTER : RESOLVER_LETTER;
}
