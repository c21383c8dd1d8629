/* What one watcher is sent next: its next events, as many as make a page, and with the last of them
 * the view. They come from the match's news if that reaches back far enough, and otherwise from its
 * history. */
#pragma once

#include "common/worker/sent_view.h"

/* A message is cut once its events have this many bytes. */
enum { FEED_PAGE_SIZE = 16 * 1024 };

/* One of a viewer's events. Another history has another time at that number, or no such number.
 * Both are known to the viewer, so a cursor gives nothing away. */
typedef struct {
    uint32_t seq;
    int64_t at_ms;
} cursor_t;

/* How far one watcher has got. */
typedef struct {
    viewer_t viewer;
    uint32_t seq;    /* Of the last event that it has. */
    cursor_t cursor; /* Zeroed if it is not known. */
    bool is_checked; /* The copy's log is known to hold the cursor's event. */
    bool starts_over;
    bool owes_view;
    sent_view_t view;
} feed_t;

MUST_CHECK status_t feed_init(feed_t *feed, const viewer_t *viewer,
                              const Hap__V1__WatchRequest *request, problem_t *problem);
void feed_fini(feed_t *feed);

/* For a new feed, or a copy that has been loaded afresh: checks the cursor if that needs no
 * history.
 */
void feed_check(feed_t *feed, const match_t *match);

bool feed_is_behind(const feed_t *feed, const match_t *match);

/* For a feed that is behind, and a copy that is as stored: gives the next message, which lasts
 * until the next call, and moves the feed on. With no message and no failure, the turn waits for
 * the history. */
MUST_CHECK status_t feed_next(feed_t *feed, cached_t *cached, rpc_turn_t *turn, bytes_t *message,
                              problem_t *problem);

/* The last message that was made, and the parts of it that other watchers' may share. */
feed_memo_t *feed_memo_new(void);
void feed_memo_destroy(feed_memo_t **memo);
