/* The Watch streams of a match. Events wait beside each watcher, first for their commit and then,
 * unless they are urgent, for a moment in which more may join them. */
#pragma once

#include "common/worker/state.h"

enum {
    NEWS_GATHER_MS = 100,
    /* A message of past events is cut once it has this many bytes. */
    BACKLOG_PAGE_SIZE = 16 * 1024,
};

/* Turns a Watch call into a stream, and sends what the viewer has missed. The match must be as
 * stored. */
void watchers_accept(cached_t *cached, rpc_call_t *call);

/* Gives each watcher those of an entry's events that are theirs and new to them. */
void watchers_add_events(cached_t *cached, const effects_t *effects);

/* The entries behind the events added so far have been stored, or never will be. */
void watchers_keep_events(cached_t *cached);
void watchers_discard_events(cached_t *cached);

/* Sends the waiting events with a view, now or soon. The match must be as stored. */
void watchers_publish(cached_t *cached);

/* Ends every stream. The gateway opens again one that ends as unavailable. */
void watchers_end(cached_t *cached, status_t status, const problem_t *problem);

/* The worker's news alarm. */
void watchers_publish_gathered(void *context);
