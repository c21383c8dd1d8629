#include "common/store/schema.h"

#include <assert.h>
#include <string.h>

extern const char store_lua[];

redis_library_t schema_library = {.source = store_lua};

static char *put_number(char *out, uint64_t number) {
    if (number >= 10) out = put_number(out, number / 10);
    *out = (char)('0' + number % 10);
    return out + 1;
}

/* FNV-1a. Stored data depends on it. */
unsigned store_shard(const char *id) {
    uint32_t hash = 2166136261U;
    for (; *id; id++) hash = (hash ^ (uint8_t)*id) * 16777619U;
    return (hash >> 16) % STORE_SHARDS;
}

char *schema_shard_key(char key[STORE_KEY_SIZE], unsigned shard, const char *name) {
    assert(shard < STORE_SHARDS &&
           sizeof "hap:{00}::" + strlen(name) + MATCH_ID_LENGTH <= STORE_KEY_SIZE);
    return stpcpy(stpcpy(put_number(stpcpy(key, "hap:{"), shard), "}:"), name);
}

void store_match_key(char key[STORE_KEY_SIZE], const char *id, const char *kind) {
    assert(strlen(id) == MATCH_ID_LENGTH);
    stpcpy(stpcpy(schema_shard_key(key, store_shard(id), kind), ":"), id);
}

void schema_call_init(schema_call_t *call, const char *function, unsigned shard) {
    call->call =
        (redis_call_t){.library = &schema_library, .name = function, .arguments = call->words};
    call->shard = shard;
}

void schema_add(schema_call_t *call, bytes_t word) {
    assert(call->call.count < SCHEMA_WORDS_MAX);
    call->words[call->call.count++] = word;
}

void schema_add_match_key(schema_call_t *call, const char *id, const char *kind) {
    char *key = call->texts[call->call.key_count++];
    store_match_key(key, id, kind);
    schema_add(call, (bytes_t){(const uint8_t *)key, strlen(key)});
}

void schema_add_key(schema_call_t *call, const char *name) {
    char *key = call->texts[call->call.key_count++];
    schema_add(call,
               (bytes_t){(const uint8_t *)key, schema_shard_key(key, call->shard, name) - key});
}

void schema_add_shard_keys(script_t *script, shard_set_t shards, const char *name) {
    for (unsigned shard = 0; shard < STORE_SHARDS; shard++) {
        if (!(shards & shard_bit(shard))) continue;
        char key[STORE_KEY_SIZE];
        schema_shard_key(key, shard, name);
        script_key(script, arena_string(script->arena, key));
    }
}

void schema_add_number(schema_call_t *call, uint64_t number) {
    char *text = call->texts[call->call.count];
    schema_add(call, (bytes_t){(const uint8_t *)text, put_number(text, number) - text});
}
