/* What the store's own modules share: its keys, its scores and its Lua library. */
#pragma once

#include <string.h>

#include "common/store/script.h"
#include "common/store/store.h"
#include "common/store/store_clock.h"

/* A queue's score is SCORE_UNIT times a time in milliseconds, plus flags. As in store.lua. */
enum { SCORE_IN_LOBBY = 1, SCORE_CLAIMED = 2, SCORE_UNIT = 4 };

enum { SCHEMA_WORDS_MAX = 17 };

/* A call of store.lua about one shard, put together word by word, keys first. */
typedef struct {
    redis_call_t call;
    unsigned shard;
    bytes_t words[SCHEMA_WORDS_MAX];
    char texts[SCHEMA_WORDS_MAX][STORE_KEY_SIZE];
} schema_call_t;

extern redis_library_t schema_library;

/* "hap:{SHARD}:NAME". Returns where it ends. */
char *schema_shard_key(char key[STORE_KEY_SIZE], unsigned shard, const char *name);

void schema_call_init(schema_call_t *call, const char *function, unsigned shard);
void schema_add_match_key(schema_call_t *call, const char *id, const char *kind);
void schema_add_key(schema_call_t *call, const char *name);
void schema_add_number(schema_call_t *call, uint64_t number);

/* The bytes are lent until the call is sent. */
void schema_add(schema_call_t *call, bytes_t word);

/* For a call about several shards, which needs redis_spans_slots(): adds that key of each. */
void schema_add_shard_keys(script_t *script, shard_set_t shards, const char *name);

store_clock_t *store_clock(store_t *store);

/* As store_clock_observe(), once it has looked whether Redis is a cluster. */
void store_observe_clock(store_t *store, unsigned shard, int64_t asked_ms, int64_t redis_ms);
