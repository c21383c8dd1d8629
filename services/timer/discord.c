#include "services/timer/discord.h"

#include <string.h>

#include "common/base/markdown.h"

#define FENCE "```"

enum { ROOM = DISCORD_CONTENT_MAX - 2 * sizeof FENCE };

/* How much fits: up to a blank line if there is one, which keeps a board in one piece. */
static size_t part_size(const char *text) {
    size_t size = strnlen(text, ROOM + 1);
    if (size <= ROOM) return size;
    for (size = ROOM; size > ROOM / 2; size--) {
        if (text[size - 1] == '\n' && text[size - 2] == '\n') return size;
    }
    const char *line_end = memrchr(text, '\n', ROOM);
    if (line_end) return line_end + 1 - text;
    for (size = ROOM; (text[size] & 0xc0) == 0x80;) size--;
    return size;
}

discord_messages_t discord_messages(const char *text, arena_t *arena) {
    discord_messages_t messages = {0};
    buffer_t plain = {0};
    markdown_append_as_code(text, &plain);
    for (const char *rest = buffer_text(&plain); *rest;) {
        size_t size = part_size(rest);
        char *content = arena_printf(arena, FENCE "\n%.*s" FENCE, (int)size, rest);
        ARENA_PUSH(arena, &messages, contents, content);
        rest += size;
    }
    buffer_fini(&plain);
    return messages;
}
