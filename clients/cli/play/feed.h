/* A match as it unfolds: keeps the latest view, and prints what is new. */
#pragma once

#include "clients/cli/client/watch.h"
#include "clients/cli/play/prompt.h"

typedef struct {
    watch_t *watch;
    arena_t arena; /* Holds `view`. */
    const Hap__V1__View *view;
    int64_t clock_offset_ms; /* From monotonic_ms() to the server's clock. */
    prompt_t *prompt;        /* Hidden before printing; NULL if nobody types. */
    bool as_json;
    bool is_lost;
} feed_t;

/* Prints the match as it stands, and starts to follow it. Set `prompt` and `as_json` first. */
MUST_CHECK status_t feed_start(feed_t *feed, client_t *client, problem_t *problem);
void feed_fini(feed_t *feed);

/* Waits up to `timeout_ms` for news, which it prints, or for `input_fd`. */
watch_result_t feed_next(feed_t *feed, int input_fd, int timeout_ms, problem_t *problem);

int64_t feed_now_ms(const feed_t *feed);
