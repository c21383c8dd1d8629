/* The index of every stored match, for SearchMatches and ListEndedMatches.
 *
 * A match is filed under its terms, which are texts such as its state or a label. Redis holds only
 * their hashes. A match's place under a term is text that sorts the newest first, and ends in its
 * id. Once it has ended, it also gets the next position in the list of ended matches.
 *
 * The index is derived from the logs and may lag behind them. It is not backed up: a timer fills it
 * again (see services/timer/recount.h). */
#pragma once

#include "common/base/arena.h"
#include "common/store/store.h"

#define SEARCH_ITEMS_KEY "hap:{search}:items"

enum {
    SEARCH_PLACE_LENGTH = 12 + MATCH_ID_LENGTH,
    SEARCH_LOOKED_AT_MAX = 500, /* The matches that one call of search_index_find() considers. */
};

typedef struct {
    const char **items; /* Each once. */
    size_t n_items;
} search_terms_t;

typedef struct {
    const char *id;
    search_terms_t terms;
    int64_t created_ms;
    int64_t ended_ms;        /* 0 while it goes on. */
    store_version_t version; /* Of the log that all this was read from. */

    /* An entry replaces one of a lower revision. It also replaces one of the revision `replaces`,
     * which the writer saw before it read the log, as a failover may have cut that log short. */
    int64_t revision;
    int64_t replaces;
    int64_t fresh_until_ms; /* Any later, the reply is "stale" and nothing is written. */
} search_entry_t;

void search_index_put(store_t *store, const search_entry_t *entry, redis_done_fn *done,
                      void *context);
void search_index_drop(store_t *store, const char *id, redis_done_fn *done, void *context);

/* `revision` is that of the match's entry, or 0 if it has none. */
typedef void search_checked_fn(void *context, status_t status, bool is_outdated, int64_t revision);

/* Tells whether a match's entry is missing, or was made from another version of its log. It drops
 * the entry of a match that has no log. */
void search_index_check(store_t *store, const char *id, search_checked_fn *done, void *context);

typedef struct {
    search_terms_t terms;      /* At least one. */
    int64_t created_from_ms;   /* Inclusive. */
    int64_t created_before_ms; /* Exclusive. */
    const char *after;         /* A place, or "" to begin with the newest. */
    uint32_t count;
} search_query_t;

/* The reply is an array: the place to go on after, or "" at the end; and then the places of up to
 * `count` matches that have every term. */
void search_index_find(store_t *store, const search_query_t *query, redis_done_fn *done,
                       void *context);

/* A point in the list of ended matches; zeroed for its beginning. A list that has been filled anew
 * has another `epoch`. */
typedef struct {
    int64_t epoch;
    int64_t position;
} ended_cursor_t;

/* The reply is an array: the list's epoch, the position that it goes on after, and then the id and
 * the position of up to `count` matches. A cursor of another epoch counts as the beginning. */
void search_index_ended(store_t *store, ended_cursor_t after, uint32_t count, redis_done_fn *done,
                        void *context);
