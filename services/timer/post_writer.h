/* Lines of plain text as Discord's Markdown, in as few posts as hold them. Pure.
 *
 * All text is escaped, whoever wrote it, so the only markup in a post is what this module adds. */
#pragma once

#include "common/match/outline.h"
#include "services/timer/post.h"

typedef struct {
    post_t *items;
    size_t n_items;
} posts_t;

/* Start with `post_writer_t writer = {.arena = arena}`, and end with writer_finish(). */
typedef struct {
    arena_t *arena;
    posts_t posts;
    post_t open;      /* The post being written, */
    buffer_t content; /* and its content. */
} post_writer_t;

/* A line in any style but LINE_BOARD. Line breaks in the text become spaces. */
void writer_line(post_writer_t *writer, line_style_t style, const char *text);

/* Somebody's message, with each of its lines marked as a quotation. */
void writer_quote(post_writer_t *writer, const char *text);

/* A code block, which is kept in one post. It is cut short if no post could hold it. */
void writer_block(post_writer_t *writer, const char *text);

/* The label, and then a time that each reader sees in their own zone, and how far away it is. */
void writer_time(post_writer_t *writer, const char *label, int64_t time_ms);

/* The label, and then a link without a preview. The address is trusted. */
void writer_link(post_writer_t *writer, const char *label, const char *url);

/* A name as an item of a list, and unless `discord_id` is NULL a mention that pings that user. */
void writer_mention(post_writer_t *writer, const char *name, const char *discord_id);

/* Attaches a picture to the line before, and ends the post, as a picture stands below its text. */
void writer_picture(post_writer_t *writer, const char *svg);

static inline bool writer_is_empty(const post_writer_t *writer) {
    return writer->posts.n_items == 0 && writer->content.size == 0;
}

/* The posts, in the arena. */
posts_t writer_finish(post_writer_t *writer);
