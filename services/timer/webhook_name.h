/* One webhook of one match, as a text by which a map can find it. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "common/match/channels.h"

typedef struct {
    char text[MATCH_ID_SIZE + 10]; /* The match's id, and then the webhook's number. */
} webhook_name_t;

static inline webhook_name_t webhook_name(const char *id, webhook_number_t webhook) {
    webhook_name_t name;
    snprintf(name.text, sizeof name.text, "%.*s%u", MATCH_ID_LENGTH, id, webhook);
    return name;
}

static inline webhook_number_t webhook_name_number(const webhook_name_t *name) {
    return (webhook_number_t)strtoul(name->text + MATCH_ID_LENGTH, NULL, 10);
}
