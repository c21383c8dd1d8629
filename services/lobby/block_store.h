/* Blocks in Redis, and how to call blocks.lua. Each is kept twice, with the blocker and with the
 * blocked user, so that whichever of them comes to a table, one look finds it. The two are in
 * different slots of a cluster, and are written one after the other. Users are named by their
 * player keys. */
#pragma once

#include "common/store/script.h"
#include "services/lobby/gather.h"

/* In a value of the hash `blocks`, where the time and the name begin. */
enum { BLOCK_TIME_AT = 1, BLOCK_NAME_AT = 13 };

/* Begins a call about `user`'s side of a block between them and `other`. */
script_t block_store_script(arena_t *arena, const char *user, const char *other);

void block_store_run(const lobby_t *lobby, const script_t *script, const char *name,
                     redis_done_fn *done, void *context);

/* As some of `steps`, drops every block by a user and against them. `arena` and `user` must last
 * until those end. */
void block_store_erase(const lobby_t *lobby, arena_t *arena, const char *user, gather_t *steps);
