#include "common/store/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/store/schema.h"
#include "common/store/script.h"

extern const char progress_lua[];
static redis_library_t library = {.source = progress_lua};

static const char *prefix_of(webhook_number_t webhook, arena_t *arena) {
    if (webhook >= WEBHOOK_OF_CHANNEL) return arena_printf(arena, "channel:%u:", webhook);
    return webhook == WEBHOOK_OF_DEPLOYMENT ? "deployment:" : "";
}

void progress_fetch(store_t *store, const char *id, redis_done_fn *done, void *context) {
    char key[STORE_KEY_SIZE];
    store_match_key(key, id, "progress");
    redis_command(store_redis(store), done, context, "HGETALL", key, NULL);
}

/* The rest of a text that begins with `start`; otherwise NULL. */
static const char *after_start(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

/* A failure is stored as its attempts, time, type and error, with a space after each but the last.
 */
static char *failure_text(const failure_t *failure, arena_t *arena) {
    return arena_printf(arena, "%" PRId64 " %" PRId64 " %s %s", failure->attempts, failure->at_ms,
                        failure->type, failure->error);
}

static failure_t failure_parse(const char *position, const char *text, arena_t *arena) {
    char *rest = arena_string(arena, text);
    failure_t failure = {.position = strtoll(position, NULL, 10)};
    failure.attempts = strtoll(rest, &rest, 10);
    failure.at_ms = strtoll(rest, &rest, 10);
    if (*rest) rest++;
    failure.type = strsep(&rest, " ");
    failure.error = rest ? rest : "";
    return failure;
}

static int by_position(const void *one, const void *other) {
    int64_t a = ((const failure_t *)one)->position, b = ((const failure_t *)other)->position;
    return (a > b) - (a < b);
}

progress_state_t progress_parse(const redisReply *hash, webhook_number_t webhook, arena_t *arena) {
    progress_state_t state = {.is_followed = webhook != WEBHOOK_OF_DEPLOYMENT};
    const char *prefix = prefix_of(webhook, arena);
    for (size_t i = 0; i + 1 < hash->elements; i += 2) {
        const char *field = after_start(hash->element[i]->str, prefix);
        if (!field) continue;
        const char *value = hash->element[i + 1]->str;
        const char *position = after_start(field, "failed:");
        int64_t number = strtoll(value, NULL, 10);
        state.is_followed = true;
        if (position) ARENA_PUSH(arena, &state, failed, failure_parse(position, value, arena));
        if (strcmp(field, "next") == 0) state.next = number;
        if (strcmp(field, "sent") == 0) state.sent = number;
        if (strcmp(field, "failures") == 0) state.failures = number;
        if (strcmp(field, "wait") == 0) state.wait_ms = number;
        if (strcmp(field, "since") == 0) state.since_ms = number;
        if (strcmp(field, "gone") == 0) state.is_gone = number;
        if (strcmp(field, "skipped") == 0) state.has_skipped = number;
    }
    if (state.n_failed > 1) qsort(state.failed, state.n_failed, sizeof *state.failed, by_position);
    return state;
}

char *progress_webhook_id(const char *id, webhook_number_t webhook, int64_t position,
                          arena_t *arena) {
    return arena_printf(arena, "msg_%s_%s%" PRId64, id, webhook == WEBHOOK_OF_DEPLOYMENT ? "d" : "",
                        position);
}

static void add_shard_key(script_t *script, const char *id, const char *name) {
    char *key = arena_alloc(script->arena, STORE_KEY_SIZE);
    schema_shard_key(key, store_shard(id), name);
    script_key(script, key);
}

static void add_match_key(script_t *script, const char *id, const char *kind) {
    char *key = arena_alloc(script->arena, STORE_KEY_SIZE);
    store_match_key(key, id, kind);
    script_key(script, key);
}

void progress_fetch_one(store_t *store, const char *id, webhook_number_t webhook,
                        redis_done_fn *done, void *context) {
    if (webhook < PLATFORM_WEBHOOKS) { /* Their failures' fields cannot be named in advance. */
        progress_fetch(store, id, done, context);
        return;
    }
    arena_t arena = {0};
    script_t script = {.arena = &arena};
    add_match_key(&script, id, "progress");
    script_text(&script, prefix_of(webhook, &arena));
    script_run(&script, store_redis(store), &library, "read", done, context);
    arena_fini(&arena);
}

static script_t script_about(const char *id, arena_t *arena) {
    script_t script = {.arena = arena, .writes = true};
    add_match_key(&script, id, "log");
    add_match_key(&script, id, "progress");
    add_shard_key(&script, id, "failing");
    return script;
}

void progress_move(store_t *store, const char *id, webhook_number_t webhook,
                   const progress_move_t *move, redis_done_fn *done, void *context) {
    arena_t arena = {0};
    script_t script = script_about(id, &arena);
    script_text(&script, id);
    script_text(&script, prefix_of(webhook, &arena));
    script_number(&script, move->expected_next);
    script_number(&script, move->holds_lease);
    script_number(&script, move->wait_ms);
    script_number(&script, move->next);
    script_number(&script, move->failures);
    script_number(&script, move->is_lease);
    script_number(&script, move->is_gone);
    script_number(&script, move->has_skipped);
    const failure_t *changed = move->failure ? move->failure : move->mended;
    if (changed) {
        script_number(&script, changed->position);
        script_text(&script, move->failure ? failure_text(changed, &arena) : "");
    }
    script_run(&script, store_redis(store), &library, "move", done, context);
    arena_fini(&arena);
}

void progress_redeliver(store_t *store, const char *id, redis_done_fn *done, void *context) {
    arena_t arena = {0};
    script_t script = script_about(id, &arena);
    add_shard_key(&script, id, "outbox");
    script_text(&script, id);
    for (webhook_number_t webhook = 0; webhook < PLATFORM_WEBHOOKS; webhook++)
        script_text(&script, prefix_of(webhook, &arena));
    script_run(&script, store_redis(store), &library, "redeliver", done, context);
    arena_fini(&arena);
}

void progress_list_failing(store_t *store, unsigned shard, const char *after, size_t limit,
                           redis_done_fn *done, void *context) {
    char key[STORE_KEY_SIZE], from[1 + MATCH_ID_SIZE], count[24];
    schema_shard_key(key, shard, "failing");
    snprintf(from, sizeof from, "(%s", after);
    snprintf(count, sizeof count, "%zu", limit);
    redis_command(store_redis(store), done, context, "ZRANGE", key, from, "+", "BYLEX", "LIMIT",
                  "0", count, NULL);
}
