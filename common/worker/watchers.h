/* The Watch streams of a match. Events wait beside each watcher, first for their commit and then,
 * unless they are urgent, for a moment in which more may join them. */
#pragma once

#include "common/worker/state.h"

enum {
    NEWS_GATHER_MS = 100,
    BACKLOG_PAGE_SIZE =
        16 * 1024, /* A message of past events is cut once it has this many bytes. */
};

/* Turns a Watch call into a stream, and sends what the viewer has missed. The match must be as
 * stored. */
void watchers_accept(resident_t *resident, rpc_call_t *call);

/* Gives each watcher those of an entry's events that are theirs and new to them. */
void watchers_add_events(resident_t *resident, const match_effects_t *effects);

/* The entries behind the events added so far have been stored, or never will be. */
void watchers_keep_events(resident_t *resident);
void watchers_discard_events(resident_t *resident);

/* Sends the waiting events with a view, now or soon. The match must be as stored. */
void watchers_publish(resident_t *resident);

/* Ends every stream. The gateway opens again one that ends as unavailable. */
void watchers_end(resident_t *resident, status_t status, const char *problem);

/* The worker's news alarm. */
void watchers_publish_gathered(void *context);
