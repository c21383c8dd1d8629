#include "common/store/versions.h"

#include <assert.h>
#include <endian.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/store/schema.h"

typedef struct {
    store_t *store;
    shard_set_t shards;
    version_differs_fn *differs;
    void *context;
    int64_t asked_ms;
    size_t count;
    version_check_t checks[];
} request_t;

/* As store.lua's probe unpacks it. The numbers are little-endian. */
typedef struct __attribute__((packed)) {
    uint64_t tag;
    uint8_t shard_place; /* Among the call's shards, from 1. */
    uint64_t seen_ms;
    uint64_t shift_ms;
} packed_check_t;

static void on_answer(void *context, const redis_result_t *result) {
    request_t *request = context;
    const redisReply *reply = result->reply;
    if (reply && reply->elements > 0) {
        store_observe_clock(request->store, __builtin_ctzll(request->shards), request->asked_ms,
                            reply->element[0]->integer);
    }
    for (size_t i = 1; reply && i + 1 < reply->elements; i += 2) {
        size_t place = (size_t)reply->element[i]->integer;
        if (place >= request->count) continue;
        request->differs(request->context, &request->checks[place],
                         (store_outcome_t)reply->element[i + 1]->integer);
    }
    free(request);
}

static void ask(request_t *request) {
    arena_t arena = {0};
    script_t script = {.arena = &arena};
    schema_add_shard_keys(&script, request->shards, "pulse");
    schema_add_shard_keys(&script, request->shards, "shifts");
    packed_check_t packed[VERSION_CHECKS_MAX];
    for (size_t i = 0; i < request->count; i++) {
        const version_check_t *check = &request->checks[i];
        char key[STORE_KEY_SIZE];
        store_match_key(key, check->id, "log");
        script_key(&script, arena_string(&arena, key));
        shard_set_t before = request->shards & (shard_bit(store_shard(check->id)) - 1);
        packed[i] = (packed_check_t){htole64(check->tag), __builtin_popcountll(before) + 1,
                                     htole64(check->seen_ms ? check->seen_ms + check->shift_ms : 0),
                                     htole64(check->shift_ms)};
    }
    script_number(&script, __builtin_popcountll(request->shards));
    script_number(&script, store_clock_recent_leap_ms(store_clock(request->store)));
    script_number(&script, MATCH_ID_LENGTH);
    script_bytes(&script, (bytes_t){(const uint8_t *)packed, request->count * sizeof *packed});
    request->asked_ms = store_monotonic_ms();
    script_run(&script, store_redis(request->store), &schema_library, "probe", on_answer, request);
    arena_fini(&arena);
}

void versions_check(store_t *store, const version_check_t *checks, size_t count,
                    version_differs_fn *differs, void *context) {
    assert(count <= VERSION_CHECKS_MAX);
    /* On a cluster each shard needs a call of its own, and otherwise one call takes them all. */
    unsigned call_count = redis_spans_slots(store_redis(store)) ? 1 : STORE_SHARDS;
    size_t sizes[STORE_SHARDS] = {0};
    request_t *requests[STORE_SHARDS] = {0};
    for (size_t i = 0; i < count; i++) sizes[store_shard(checks[i].id) % call_count]++;
    for (size_t i = 0; i < count; i++) {
        unsigned shard = store_shard(checks[i].id), call = shard % call_count;
        if (!requests[call]) {
            requests[call] = memory_new(sizeof(request_t) + sizes[call] * sizeof *checks);
            *requests[call] = (request_t){.store = store, .differs = differs, .context = context};
        }
        request_t *request = requests[call];
        request->shards |= shard_bit(shard);
        request->checks[request->count++] = checks[i];
        if (request->count == sizes[call]) ask(request);
    }
}
