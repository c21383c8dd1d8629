#include "services/timer/discord.h"

#include <string.h>

#include "common/base/markdown.h"
#include "common/json/json.h"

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
    buffer_t body = {0};
    markdown_append_as_code(text, &plain);
    for (const char *rest = buffer_text(&plain); *rest; body.size = 0) {
        size_t size = part_size(rest);
        const char *content = arena_printf(arena, FENCE "\n%.*s" FENCE, (int)size, rest);
        buffer_append_text(&body, "{\"content\":");
        json_write_string(content, strlen(content), &body);
        buffer_append_text(&body, ",\"allowed_mentions\":{\"parse\":[]}}");
        ARENA_PUSH(arena, &messages, bodies, arena_string(arena, buffer_text(&body)));
        rest += size;
    }
    buffer_fini(&body);
    buffer_fini(&plain);
    return messages;
}
