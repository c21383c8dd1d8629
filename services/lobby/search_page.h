/* Turning the ids that the search index has found into a page of descriptions.
 *
 * Each match is read from its log, so what a page says is current. That may take a replay. The
 * pages therefore take turns, a match at a time, and a page that has taken long or grown large ends
 * early. */
#pragma once

#include "common/store/search_index.h"
#include "hap/v1/webhook.pb-c.h"
#include "services/lobby/lobby.h"

enum {
    SEARCH_READS_MAX = 4,    /* Matches that one lobby reads at once, for all its pages. */
    SEARCH_PAGES_MAX = 1024, /* Pages in the making in one lobby. */
    SEARCH_PAGE_MS = 2000,
    SEARCH_PAGE_BYTES = 1 << 20,
};

typedef struct search_page search_page_t;

/* It lives in its call's arena. */
struct search_page {
    /* Set by the owner. */
    lobby_t *lobby;
    rpc_call_t *call;
    const char **ids;
    size_t n_ids;
    search_terms_t terms; /* The index may lag, so a match that lacks one by now is left out. */
    bool wants_ended;     /* So is one that is not over. */
    void (*reply)(search_page_t *page);

    /* For `reply`. The first `read_count` ids have been dealt with: one or more, if there are any.
     */
    size_t read_count;
    Hap__V1__WebhookData **matches;
    size_t n_matches;

    list_t link;
    size_t size;
    int64_t until_ms;
};

/* Refuses the call, or has `reply` answer it. */
void search_page_fill(search_page_t *page);
