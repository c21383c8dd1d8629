#include "common/store/search_index.h"

#include <endian.h>
#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/store/script.h"

/* A place begins with this less the time of creation, in 12 hex digits. */
#define TIME_MAX INT64_C(0xffffffffffff)

/* As in search_index.lua. Two terms may share a hash, so callers check what they find. */
enum { HASH_SIZE = 8 };

extern const char search_index_lua[];
static redis_library_t library = {.source = search_index_lua};

static script_t begin(arena_t *arena) {
    script_t script = {.arena = arena};
    script_key(&script, "hap:{search}:terms");
    script_key(&script, SEARCH_ITEMS_KEY);
    script_key(&script, "hap:{search}:ended");
    script_key(&script, "hap:{search}:state");
    return script;
}

/* Sends the script, and frees its arena. */
static void run(store_t *store, script_t *script, const char *name, redis_done_fn *done,
                void *context) {
    script_run(script, store_redis(store), &library, name, done, context);
    arena_fini(script->arena);
}

static void add_hashes(script_t *script, search_terms_t terms) {
    uint8_t *hashes = arena_alloc(script->arena, terms.n_items * HASH_SIZE);
    for (size_t i = 0; i < terms.n_items; i++) {
        uint8_t hash[crypto_generichash_BYTES_MIN];
        const char *term = terms.items[i];
        crypto_generichash(hash, sizeof hash, (const uint8_t *)term, strlen(term), NULL, 0);
        memcpy(hashes + i * HASH_SIZE, hash, HASH_SIZE);
    }
    script_bytes(script, (bytes_t){hashes, terms.n_items * HASH_SIZE});
}

static char *place_of(arena_t *arena, int64_t created_ms, const char *id) {
    int64_t time_ms = created_ms < 0 ? 0 : created_ms > TIME_MAX ? TIME_MAX : created_ms;
    return arena_printf(arena, "%012" PRIx64 "%s", TIME_MAX - time_ms, id);
}

void search_index_put(store_t *store, const search_entry_t *entry, redis_done_fn *done,
                      void *context) {
    arena_t arena = {0};
    script_t script = begin(&arena);
    script.writes = true;
    uint64_t tag = htole64(entry->version.tag);
    script_text(&script, entry->id);
    script_number(&script, entry->fresh_until_ms);
    script_number(&script, entry->replaces);
    script_number(&script, entry->revision);
    script_bytes(&script, (bytes_t){(const uint8_t *)&tag, sizeof tag});
    script_text(&script, place_of(&arena, entry->created_ms, entry->id));
    add_hashes(&script, entry->terms);
    script_number(&script, entry->ended_ms);
    run(store, &script, "put", done, context);
}

/* Unless `revision` is 0, an entry of any other stays. */
static void drop(store_t *store, const char *id, int64_t revision, redis_done_fn *done,
                 void *context) {
    arena_t arena = {0};
    script_t script = begin(&arena);
    script.writes = true;
    script_text(&script, id);
    if (revision) script_number(&script, revision);
    run(store, &script, "drop", done, context);
}

void search_index_drop(store_t *store, const char *id, redis_done_fn *done, void *context) {
    drop(store, id, 0, done, context);
}

void search_index_find(store_t *store, const search_query_t *query, redis_done_fn *done,
                       void *context) {
    arena_t arena = {0};
    script_t script = begin(&arena);
    /* A tilde sorts after every id, so these two lie behind all the places of their millisecond. */
    const char *newest = place_of(&arena, query->created_before_ms, "~");
    const char *oldest = place_of(&arena, query->created_from_ms, "~");
    add_hashes(&script, query->terms);
    script_text(&script, strcmp(query->after, newest) > 0 ? query->after : newest);
    script_text(&script, oldest);
    script_number(&script, query->count);
    script_number(&script, SEARCH_LOOKED_AT_MAX);
    run(store, &script, "find", done, context);
}

void search_index_ended(store_t *store, ended_cursor_t after, uint32_t count, redis_done_fn *done,
                        void *context) {
    arena_t arena = {0};
    script_t script = begin(&arena);
    script_number(&script, after.epoch);
    script_number(&script, after.position);
    script_number(&script, count);
    run(store, &script, "ended", done, context);
}

/* --- Checking an entry against its log ------------------------------------------------------ */

typedef struct {
    store_t *store;
    char id[MATCH_ID_SIZE];
    search_checked_fn *done;
    void *context;
    int64_t revision;
    char tag[sizeof(uint64_t)];
} check_t;

static void finish_check(check_t *check, status_t status, bool is_outdated) {
    check->done(check->context, status, is_outdated, check->revision);
    free(check);
}

static void on_dropped(void *check, const redis_result_t *result) {
    finish_check(check, result->status, false);
}

static void on_log_tag(void *context, const redis_result_t *result) {
    check_t *check = context;
    const redisReply *tag = result->reply;
    bool has_log = tag && tag->len == sizeof check->tag;
    if (tag && !has_log && check->revision)
        drop(check->store, check->id, check->revision, on_dropped, check);
    else
        finish_check(check, result->status, has_log && memcmp(tag->str, check->tag, tag->len) != 0);
}

/* The entry is read before the log, so whatever it was made from is no newer than that log. */
static void on_item_version(void *context, const redis_result_t *result) {
    check_t *check = context;
    if (result->status != STATUS_OK) {
        finish_check(check, result->status, false);
        return;
    }
    const redisReply *tag = result->reply->element[1];
    check->revision = result->reply->element[0]->integer;
    if (tag->len == sizeof check->tag) memcpy(check->tag, tag->str, tag->len);
    char log[STORE_KEY_SIZE];
    store_match_key(log, check->id, "log");
    arena_t arena = {0};
    script_t script = {.arena = &arena};
    script_key(&script, log);
    run(check->store, &script, "log_tag", on_log_tag, check);
}

void search_index_check(store_t *store, const char *id, search_checked_fn *done, void *context) {
    check_t *check = memory_new(sizeof *check);
    *check = (check_t){.store = store, .done = done, .context = context};
    snprintf(check->id, sizeof check->id, "%s", id);
    arena_t arena = {0};
    script_t script = begin(&arena);
    script_text(&script, id);
    run(store, &script, "item_version", on_item_version, check);
}
