/* The indexes in Redis, and how to call index.lua. An index's members sort as text:
 *
 *     public listing   STATE GAME time-reversed ID     each match under its game and under any
 *     a user's list    m CLASS time ID                 see below for the classes
 *                      c ID                            a match that they made and that goes on
 *                      q ID                            a live queue's table at which they wait */
#pragma once

#include "common/store/script.h"
#include "services/lobby/lobby.h"

enum {
    INDEX_OPEN = 'o',
    INDEX_RUNNING = 'r',
    INDEX_ANY_GAME = 'a',
    INDEX_MINE = 'm',
    INDEX_HOSTED = 'c',
    INDEX_QUEUED = 'q',
};

/* The order of a user's list. */
enum { CLASS_WAITS_FOR_ME = '0', CLASS_GOES_ON = '1', CLASS_OVER = '2' };

/* What the function `page` gives for each entry. The tag is that of the log's version, in hex. */
enum { INDEX_PAGE_MEMBER, INDEX_PAGE_SHOWN, INDEX_PAGE_TAG, INDEX_PAGE_STRIDE };

/* The name of one of a user's keys, such as "items". They are all in one slot of a cluster. */
const char *index_user_key(arena_t *arena, const char *player_key, const char *kind);

/* Begins a call with the keys of a user's index, or of the public one if `user_id` is NULL. */
script_t index_script(arena_t *arena, const char *user_id);

void index_run(const lobby_t *lobby, const script_t *script, const char *name, redis_done_fn *done,
               void *context);

/* Removes every trace of a match from that index. */
void index_drop(const lobby_t *lobby, arena_t *arena, const char *user_id, const char *match_id,
                redis_done_fn *done, void *context);
