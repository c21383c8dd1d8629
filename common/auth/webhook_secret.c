#include "common/auth/webhook_secret.h"

#include <sodium.h>
#include <string.h>

bool webhook_secret_parse(const char *secret, webhook_key_t *key) {
    static const char PREFIX[] = "whsec_";
    if (strncmp(secret, PREFIX, strlen(PREFIX)) == 0) secret += strlen(PREFIX);
    size_t length = strlen(secret);
    while (length > 0 && secret[length - 1] == '=') length--;
    return sodium_base642bin(key->bytes, sizeof key->bytes, secret, length, NULL, &key->size, NULL,
                             sodium_base64_VARIANT_ORIGINAL_NO_PADDING) == 0 &&
           key->size >= WEBHOOK_KEY_SIZE_MIN;
}

void webhook_sign(const webhook_key_t *key, const char *content, buffer_t *header) {
    crypto_auth_hmacsha256_state state;
    uint8_t mac[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_init(&state, key->bytes, key->size);
    crypto_auth_hmacsha256_update(&state, (const uint8_t *)content, strlen(content));
    crypto_auth_hmacsha256_final(&state, mac);
    char text[sodium_base64_ENCODED_LEN(sizeof mac, sodium_base64_VARIANT_ORIGINAL)];
    sodium_bin2base64(text, sizeof text, mac, sizeof mac, sodium_base64_VARIANT_ORIGINAL);
    buffer_printf(header, " v1,%s", text);
}
