/* Secrets and signatures as Standard Webhooks specifies them. */
#pragma once

#include <stdbool.h>

#include "common/base/buffer.h"

enum { WEBHOOK_KEY_SIZE_MIN = 16, WEBHOOK_KEY_SIZE_MAX = 128 };

typedef struct {
    uint8_t bytes[WEBHOOK_KEY_SIZE_MAX];
    size_t size;
} webhook_key_t;

/* Reads "whsec_" and base64. As in the libraries, the prefix and the padding may be left out. */
bool webhook_secret_parse(const char *secret, webhook_key_t *key);

/* Appends " v1," and the content's signature, as the header `webhook-signature` lists them. */
void webhook_sign(const webhook_key_t *key, const char *content, buffer_t *header);
