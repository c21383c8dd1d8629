/* The Watch streams of a match. New events wait in the match's news for their commit. If they are
 * not urgent, and other news has only just gone out, they also wait a moment for more to join them.
 * Players and the host then get them at once. Everything else, which is backlogs and whatever goes
 * to a crowd, is sent a message at a time, as the connection and the reader have room. */
#pragma once

#include "common/worker/state.h"

enum {
    NEWS_GATHER_MS = 100,
    /* News is kept for watchers that are behind until it is this large. Then they use the history.
     */
    NEWS_SIZE_MAX = 128 * 1024,
};

/* Turns a Watch job's call into a stream, and starts to send what the viewer has missed. The match
 * must be as stored. */
void watchers_accept(cached_t *cached, rpc_call_t *call, rpc_priority_t priority);

/* Adds the events of the entry that has just been applied to the news. */
void watchers_add_events(cached_t *cached, const effects_t *effects);

/* The copy has been loaded afresh, and need not have the history that the watchers were told. */
void watchers_check(cached_t *cached);

/* Sends the news with a view, now or soon. The match must be as stored. */
void watchers_publish(cached_t *cached);

/* Ends every stream. The gateway opens again one that ends as unavailable. */
void watchers_end(cached_t *cached, status_t status, const problem_t *problem);

/* The worker's news alarm. */
void watchers_publish_gathered(void *context);
