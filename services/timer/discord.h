/* Text as the bodies of Discord webhook messages. Pure. */
#pragma once

#include "common/base/arena.h"

/* Discord's limit, in characters. No text has more characters than bytes, so bytes are counted. */
enum { DISCORD_CONTENT_MAX = 2000 };

typedef struct {
    char **bodies; /* JSON. */
    size_t n_bodies;
} discord_messages_t;

/* Splits valid UTF-8 between lines where it can. Each message is one code block, in which names
 * cannot become links or formatting, and has mentions switched off. */
discord_messages_t discord_messages(const char *text, arena_t *arena);
