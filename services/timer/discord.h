/* Text as the contents of Discord messages. Pure. */
#pragma once

#include "common/base/arena.h"
#include "services/timer/post.h"

typedef struct {
    char **contents;
    size_t n_contents;
} discord_messages_t;

/* Splits valid UTF-8 between lines where it can. Each message is one code block, in which names
 * cannot become links or formatting. */
discord_messages_t discord_messages(const char *text, arena_t *arena);
