/* The ratings in Redis: how to call rating_store.lua, and how to read what it holds. */
#pragma once

#include "common/auth/user.h"
#include "common/store/script.h"
#include "common/worker/worker.h"
#include "hap/v1/rating.pb-c.h"

enum { HISTORY_MAX = 100 };

typedef struct {
    service_t *service;
    worker_t *worker;
} ratings_t;

/* Begins a call with the keys of a game and of these players. */
script_t rating_store_script(arena_t *arena, const game_t *game, const player_key_t *players,
                             size_t count);

void rating_store_run(const ratings_t *ratings, const script_t *script, const char *name,
                      redis_done_fn *done, void *context);

/* A stored record; a newcomer's where there is none. */
Hap__V1__Rating *rating_store_read(arena_t *arena, const redisReply *record);
