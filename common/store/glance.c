#include "common/store/glance.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/store/schema.h"

enum { PULSE_FRESH_MS = 1000, LATEST_OUTAGE_END_AT = 2 * sizeof(double) };

typedef struct {
    const struct glance_shard *shard;
    uint64_t tag;
    int64_t seen_ms;
    glance_fn *done;
    void *context;
} look_t;

/* Eight little-endian bytes of a reply, or 0 if it is too short. */
static uint64_t word_at(const redisReply *reply, size_t at) {
    return reply->len >= at + sizeof(uint64_t) ? schema_get_u64(reply->str + at) : 0;
}

static void on_pulse(void *context, const redis_result_t *result) {
    struct glance_shard *shard = context;
    if (!result->reply) return;
    uint64_t bits = word_at(result->reply, LATEST_OUTAGE_END_AT);
    double to_ms = 0;
    memcpy(&to_ms, &bits, sizeof to_ms);
    shard->outage_to_ms = to_ms > 0 && to_ms < (double)INT64_MAX ? (int64_t)to_ms : 0;
}

static void on_last_record(void *context, const redis_result_t *result) {
    look_t *look = context;
    bool has_outage = look->seen_ms && look->shard->outage_to_ms > look->seen_ms;
    look->done(look->context,
               result->reply && (has_outage || word_at(result->reply, 0) != look->tag));
    free(look);
}

void glance(glancer_t *glancer, const char *id, store_version_t known, int64_t seen_ms,
            glance_fn *done, void *context) {
    redis_t *redis = store_redis(glancer->store);
    unsigned index = store_shard(id);
    struct glance_shard *shard = &glancer->shards[index];
    char key[STORE_KEY_SIZE];
    int64_t now_ms = store_steady_ms();
    if (now_ms - shard->asked_ms >= PULSE_FRESH_MS) {
        shard->asked_ms = now_ms;
        schema_shard_key(key, index, "pulse");
        redis_command(redis, on_pulse, shard, "GET", key, NULL);
    }
    look_t look = {shard, known.tag, seen_ms, done, context};
    store_match_key(key, id, "log");
    redis_command(redis, on_last_record, memory_dup(&look, sizeof look), "LINDEX", key, "-1", NULL);
}
