#include "common/store/queue.h"

#include <assert.h>
#include <stdlib.h>

#include "common/base/hash_map.h"
#include "common/base/memory.h"
#include "common/store/schema.h"

static const char *const queue_names[QUEUE_KINDS] = {"due", "outbox", "over"};

typedef struct {
    store_t *store;
    queue_kind_t kind;
    unsigned shard;
    queue_done_fn *done;
    void *context;
    int64_t asked_ms;
} request_t;

typedef struct {
    shard_set_t shards;
    queue_peeked_fn *peeked;
    void *context;
} peek_t;

static void on_peeked_one(void *context, const redis_result_t *result) {
    peek_t *peek = context;
    const redisReply *reply = result->reply;
    int64_t score = reply && reply->elements == 2 ? strtoll(reply->element[1]->str, NULL, 10) : 0;
    peek->peeked(peek->context, __builtin_ctzll(peek->shards), score / SCORE_UNIT);
    free(peek);
}

static void on_peeked_all(void *context, const redis_result_t *result) {
    peek_t *peek = context;
    const redisReply *reply = result->reply;
    for (unsigned shard = 0, i = 0; shard < STORE_SHARDS; shard++) {
        if (!(peek->shards & shard_bit(shard))) continue;
        int64_t score = reply && i < reply->elements ? reply->element[i++]->integer : 0;
        peek->peeked(peek->context, shard, score / SCORE_UNIT);
    }
    free(peek);
}

void queue_peek(store_t *store, queue_kind_t kind, shard_set_t shards, queue_peeked_fn *peeked,
                void *context) {
    redis_t *redis = store_redis(store);
    if (shards && redis_spans_slots(redis)) {
        arena_t arena = {0};
        script_t script = {.arena = &arena};
        schema_add_shard_keys(&script, shards, queue_names[kind]);
        script_run(&script, redis, &schema_library, "peek", on_peeked_all,
                   memory_dup(&(peek_t){shards, peeked, context}, sizeof(peek_t)));
        arena_fini(&arena);
        return;
    }
    for (unsigned shard = 0; shard < STORE_SHARDS; shard++) {
        if (!(shards & shard_bit(shard))) continue;
        char key[STORE_KEY_SIZE];
        schema_shard_key(key, shard, queue_names[kind]);
        peek_t peek = {shard_bit(shard), peeked, context};
        redis_command(redis, on_peeked_one, memory_dup(&peek, sizeof peek), "ZRANGE", key, "0", "0",
                      "WITHSCORES", NULL);
    }
}

static void on_claimed(void *context, const redis_result_t *result) {
    request_t *request = context;
    const redisReply *reply = result->reply;
    queue_entry_t entries[QUEUE_CLAIM_MAX];
    queue_result_t claimed = {.status = result->status, .entries = entries};
    if (reply && reply->elements >= 3) {
        claimed.first_ms = reply->element[0]->integer / SCORE_UNIT;
        store_observe_clock(request->store, request->shard, request->asked_ms,
                            reply->element[2]->integer);
    }
    for (size_t i = 3; reply && i + 1 < reply->elements && claimed.count < QUEUE_CLAIM_MAX;
         i += 2) {
        const redisReply *id = reply->element[i];
        int64_t score = reply->element[i + 1]->integer;
        if (id->len != MATCH_ID_LENGTH || !match_id_is_valid(id->str)) {
            char key[STORE_KEY_SIZE];
            schema_shard_key(key, request->shard, queue_names[request->kind]);
            redis_command(store_redis(request->store), NULL, NULL, "ZREM", key, id->str, NULL);
            continue;
        }
        queue_entry_t *entry = &entries[claimed.count++];
        *entry = (queue_entry_t){.kind = request->kind,
                                 .time_ms = score / SCORE_UNIT,
                                 .is_in_lobby = score & SCORE_IN_LOBBY,
                                 .was_claimed = score & SCORE_CLAIMED,
                                 .score = score,
                                 .lease = reply->element[1]->integer + (score & SCORE_IN_LOBBY)};
        memcpy(entry->id, id->str, MATCH_ID_SIZE);
    }
    request->done(request->context, &claimed);
    free(request);
}

void queue_claim(store_t *store, const queue_claim_t *claim, queue_done_fn *done, void *context) {
    assert(claim->limit > 0 && claim->limit <= QUEUE_CLAIM_MAX);
    schema_call_t call;
    schema_call_init(&call, "claim", claim->shard);
    schema_add_key(&call, queue_names[claim->kind]);
    if (claim->kind != QUEUE_OUTBOX) schema_add_key(&call, "pulse");
    schema_add_number(&call, claim->age_ms);
    schema_add_number(&call, claim->lease_ms);
    schema_add_number(&call, claim->limit);
    schema_add_number(&call, store_has_just_leapt(store)
                                 ? 0
                                 : store_shard_now_ms(store, claim->shard) + STORE_OUTAGE_MS);
    request_t request = {store, claim->kind, claim->shard, done, context, store_monotonic_ms()};
    redis_call(store_redis(store), &call.call, on_claimed, memory_dup(&request, sizeof request));
}

void queue_settle(store_t *store, const queue_entry_t *entry, int64_t again_ms, redis_done_fn *done,
                  void *context) {
    schema_call_t call;
    schema_call_init(&call, "settle", store_shard(entry->id));
    schema_add_key(&call, queue_names[entry->kind]);
    schema_add(&call, text_bytes(entry->id));
    schema_add_number(&call, entry->lease);
    schema_add_number(&call, again_ms > 0 ? again_ms * SCORE_UNIT + entry->is_in_lobby : 0);
    redis_call(store_redis(store), &call.call, done, context);
}

void queue_has_mark(store_t *store, const char *id, redis_done_fn *done, void *context) {
    char key[STORE_KEY_SIZE];
    schema_shard_key(key, store_shard(id), queue_names[QUEUE_OUTBOX]);
    redis_command(store_redis(store), done, context, "ZRANK", key, id, NULL);
}

void queue_mark(store_t *store, const char *id, redis_done_fn *done, void *context) {
    schema_call_t call;
    schema_call_init(&call, "mark", store_shard(id));
    schema_add_match_key(&call, id, "log");
    schema_add_key(&call, queue_names[QUEUE_OUTBOX]);
    schema_add(&call, text_bytes(id));
    redis_call(store_redis(store), &call.call, done, context);
}

void queue_delete_match(store_t *store, const char *id, redis_done_fn *done, void *context) {
    schema_call_t call;
    schema_call_init(&call, "delete", store_shard(id));
    schema_add_match_key(&call, id, "log");
    for (size_t kind = 0; kind < QUEUE_KINDS; kind++) schema_add_key(&call, queue_names[kind]);
    schema_add_key(&call, "aside");
    schema_add_match_key(&call, id, "progress");
    schema_add_key(&call, "census");
    schema_add_key(&call, "shifts");
    schema_add_key(&call, "failing");
    schema_add_key(&call, "resting");
    schema_add(&call, text_bytes(id));
    redis_call(store_redis(store), &call.call, done, context);
}
