/* Whose turn it is to use a Discord webhook. Discord limits each webhook's rate, whichever match or
 * timer posts to it, and tells only the last sender how much is left. So they take turns, and each
 * leaves behind the pause that it was told of. The keys hold digests, and all of them expire. */
#pragma once

#include "common/store/store.h"

enum { PACE_TURN_MS = 8000 }; /* A turn lapses unless it is taken again within this time. */

typedef struct {
    char webhook_key[STORE_KEY_SIZE];
    char host_key[STORE_KEY_SIZE];
    char holder[17];
} pace_t;

/* A URL's query is left out, since the threads of a channel share its webhook. */
pace_t pace_of(const char *url);

/* The reply is "taken", "busy" while another's post is under way, or the milliseconds that are left
 * of a pause. */
void pace_take(store_t *store, const pace_t *pace, redis_done_fn *done, void *context);

/* Ends the turn. For `pause_ms` nobody gets one at this webhook or, with `is_global`, at its host.
 */
void pace_release(store_t *store, const pace_t *pace, int64_t pause_ms, bool is_global);
