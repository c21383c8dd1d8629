/* One message for a Discord channel. notices.c says which posts an entry calls for, and delivery.c
 * sends them. A post's place among those of its entry is its position, by which progress is kept,
 * so the same log must always give the same number of posts, in the same order. */
#pragma once

#include <stddef.h>

enum {
    /* Discord's limit, in characters. No text has more characters than bytes, so bytes are counted.
     */
    DISCORD_CONTENT_MAX = 2000,
};

typedef struct {
    const char *content; /* Markdown, which is never empty and fits DISCORD_CONTENT_MAX. */
    /* The users whom it may ping, each of whom stands in `content` as <@ID>, beside their name. If
     * a mention has ended by the time that the post is sent, the sender takes it out of both. */
    const char **mentions;
    size_t n_mentions;
    /* A picture to attach as a PNG, or NULL. If it cannot be drawn, the text goes without it. */
    const char *svg;
} post_t;
