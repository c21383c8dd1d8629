#include "services/timer/post_writer.h"

#include <ctype.h>
#include <inttypes.h>

#include "common/base/markdown.h"

#define FENCE "```"
#define ZERO_WIDTH_SPACE "\u200b"

/* A piece of a long line leaves room for its markup. */
enum { PIECE_BYTES_MAX = DISCORD_CONTENT_MAX - 20 };

static void end_post(post_writer_t *writer) {
    if (writer->content.size == 0) return;
    writer->open.content = arena_string(writer->arena, buffer_text(&writer->content));
    ARENA_PUSH(writer->arena, &writer->posts, items, writer->open);
    writer->open = (post_t){0};
    writer->content.size = 0;
}

/* Adds Markdown that must stay in one post. `gap` parts it from what that post has already. */
static void add(post_writer_t *writer, const char *gap, const char *markdown) {
    if (writer->content.size + strlen(gap) + strlen(markdown) > DISCORD_CONTENT_MAX)
        end_post(writer);
    if (writer->content.size > 0) buffer_append_text(&writer->content, gap);
    buffer_append_text(&writer->content, markdown);
}

/* Whether the byte at `at` could be read as markup, in a line that begins at `start`. */
static bool is_markup(const char *start, const char *at) {
    if (strchr("\\*_~`|<>[]", *at)) return true;
    /* Headings and lists begin a line. */
    if (strchr("#-+", *at)) return at == start;
    if (*at == '.') return at > start && start + strspn(start, "0123456789") == at;
    /* Discord makes a link of "https://" and of an invitation's "discord.gg/". */
    if (*at == ':') return at[1] == '/';
    if (*at != '/') return false;
    while (at > start && *at != '.' && *at != ' ') at--;
    return *at == '.';
}

/* Escapes as much of the text before `end` as one piece holds, and returns where it stopped. */
static const char *escape_piece(const char *text, const char *end, buffer_t *out) {
    while (text < end && isspace((uint8_t)*text)) text++;
    const char *at = text;
    for (; at < end; at++) {
        bool begins_character = (*at & 0xc0) != 0x80;
        if (begins_character && out->size >= PIECE_BYTES_MAX) break;
        if (is_markup(text, at)) buffer_append_text(out, "\\");
        buffer_append(out, isspace((uint8_t)*at) ? " " : at, 1);
        /* A backslash does not stop "@everyone". */
        if (*at == '@') buffer_append_text(out, ZERO_WIDTH_SPACE);
    }
    return at;
}

static void add_line(post_writer_t *writer, const char *gap, const char *before, const char *text,
                     size_t size, const char *after) {
    buffer_t piece = {0};
    for (const char *end = text + size; text < end; piece.size = 0) {
        text = escape_piece(text, end, &piece);
        if (piece.size == 0) break;
        add(writer, gap, arena_printf(writer->arena, "%s%s%s", before, buffer_text(&piece), after));
    }
    buffer_fini(&piece);
}

void writer_line(post_writer_t *writer, line_style_t style, const char *text) {
    /* A heading does not end a post, away from what it heads. */
    enum { ROOM_UNDER_HEADING = 300 };
    if (style != LINE_HEADING) {
        add_line(writer, "\n", style == LINE_ITEM ? "- " : "", text, strlen(text), "");
        return;
    }
    if (writer->content.size > DISCORD_CONTENT_MAX - ROOM_UNDER_HEADING) end_post(writer);
    add_line(writer, "\n\n", "**", text, strlen(text), "**");
}

void writer_quote(post_writer_t *writer, const char *text) {
    while (*text) {
        size_t size = strcspn(text, "\r\n");
        add_line(writer, "\n", "> ", text, size, "");
        text += size + (text[size] != '\0');
    }
}

void writer_block(post_writer_t *writer, const char *text) {
    buffer_t code = {0};
    markdown_append_as_code(text, &code);
    while (code.size > PIECE_BYTES_MAX || (code.size && code.data[code.size - 1] != '\n'))
        code.size--;
    add(writer, "\n", arena_printf(writer->arena, FENCE "\n%s" FENCE, buffer_text(&code)));
    buffer_fini(&code);
}

/* The labels below are short, so that one piece holds them. */
static char *escaped(post_writer_t *writer, const char *text) {
    buffer_t piece = {0};
    escape_piece(text, text + strlen(text), &piece);
    char *copy = arena_string(writer->arena, buffer_text(&piece));
    buffer_fini(&piece);
    return copy;
}

void writer_time(post_writer_t *writer, const char *label, int64_t time_ms) {
    int64_t seconds = time_ms / SECOND_MS;
    add(writer, "\n",
        arena_printf(writer->arena, "%s <t:%" PRId64 ":F> (<t:%" PRId64 ":R>)",
                     escaped(writer, label), seconds, seconds));
}

void writer_link(post_writer_t *writer, const char *label, const char *url) {
    char *line = arena_printf(writer->arena, "%s <%s>", escaped(writer, label), url);
    if (strlen(line) <= DISCORD_CONTENT_MAX) add(writer, "\n", line);
}

void writer_mention(post_writer_t *writer, const char *name, const char *discord_id) {
    if (!discord_id) {
        writer_line(writer, LINE_ITEM, name);
        return;
    }
    add(writer, "\n", arena_printf(writer->arena, "- %s <@%s>", escaped(writer, name), discord_id));
    /* Discord refuses a list that has the same user twice. */
    for (size_t i = 0; i < writer->open.n_mentions; i++)
        if (strcmp(writer->open.mentions[i], discord_id) == 0) return;
    ARENA_PUSH(writer->arena, &writer->open, mentions, arena_string(writer->arena, discord_id));
}

void writer_picture(post_writer_t *writer, const char *svg) {
    writer->open.svg = arena_string(writer->arena, svg);
    end_post(writer);
}

posts_t writer_finish(post_writer_t *writer) {
    end_post(writer);
    buffer_fini(&writer->content);
    return writer->posts;
}
