/* Checking a page of a user's list against the logs of its matches.
 *
 * Ordinary play does not mark the outbox unless it may move an entry up a list, so an entry may be
 * out of date, but only in a way that keeps its place or moves it down. A page is therefore right
 * once every entry on it is: nothing further down belongs before them. */
#pragma once

#include "common/base/hash_map.h"
#include "services/lobby/gather.h"

/* One call checks at most this many matches, and shows any others as they are stored. */
enum { LIST_CHECKS_MAX = 1000 };

/* If an entry was rewritten, read the page again and check that. */
typedef void list_checked_fn(void *context, bool has_changed);

/* The checks of one call. Set `lobby`, and zero the rest. */
typedef struct {
    const lobby_t *lobby;
    arena_t arena;      /* For one reading of the page. The caller may use it, and resets it. */
    hash_map_t checked; /* By match id. No match is checked twice, however fast it moves. */
    gather_t steps;
    bool has_changed;
    list_checked_fn *done;
    void *context;
} list_check_t;

void list_check_fini(list_check_t *check);

/* Checks the first `count` entries in a reply of index.lua's `page`, and rewrites those whose logs
 * have moved. One that cannot be checked or rewritten stays as it is. `done` may come at once. */
void list_check_page(list_check_t *check, const redisReply *page, size_t count,
                     list_checked_fn *done, void *context);
