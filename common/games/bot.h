/* What every game's bots need. */
#pragma once

#include "common/base/message.h"
#include "common/games/random.h"
#include "common/match/game.h"

/* Starts the bot's draws, which are the same throughout one phase for one seat. They come from a
 * derived key, so they are of no use in guessing the seed. */
static inline void bot_random(const seed_t *seed, const bot_situation_t *situation,
                              random_t *random) {
    seed_t key = seed_derive(seed, situation->stream, PURPOSE_BOT);
    random_init(random, &key, situation->view->round, PURPOSE_BOT, 0);
}

/* An entry that holds `request`: BOT_ENTRY(arena, SUBMIT_ORDER, submit_order, request). */
#define BOT_ENTRY(arena, CASE, field, request)                                                     \
    ((Hap__V1__Entry *)arena_copy(                                                                 \
        arena,                                                                                     \
        &(Hap__V1__Entry){.base = PROTOBUF_C_MESSAGE_INIT(&hap__v1__entry__descriptor),            \
                          .user_id = (char *)protobuf_c_empty_string,                              \
                          .command_case = COMMAND(CASE),                                           \
                          .field = (request)},                                                     \
        sizeof(Hap__V1__Entry)))
