/* What a sandbox's log has Discord channels told. */
#pragma once

#include "services/timer/compose.h"
#include "tests/support/sandbox.h"

#define POSTS_URL "https://hap.test"

/* By viewer: each seat's channel, and for AS_SPECTATOR the public one. A post is its content, then
 * "[mentions ID]" for each user whom it may ping, its SVG if it has one, and a line of "====". */
typedef struct {
    char *of[SANDBOX_VIEWERS];
} channel_texts_t;

/* The posts of the entries from `first_entry` on, all from one replay. With `are_new`, that entry
 * is taken to have set every channel. */
channel_texts_t sandbox_posts(sandbox_t *sandbox, size_t first_entry, bool are_new);
