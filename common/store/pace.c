#include "common/store/pace.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "common/store/script.h"

extern const char pace_lua[];
static redis_library_t library = {.source = pace_lua};

static void name_key(char key[STORE_KEY_SIZE], const char *text, size_t size) {
    uint8_t digest[crypto_generichash_BYTES_MIN];
    char hex[2 * sizeof digest + 1];
    crypto_generichash(digest, sizeof digest, (const uint8_t *)text, size, NULL, 0);
    snprintf(key, STORE_KEY_SIZE, "hap:{pace}:%s",
             sodium_bin2hex(hex, sizeof hex, digest, sizeof digest));
}

pace_t pace_of(const char *url) {
    pace_t pace;
    const char *scheme_end = strstr(url, "://");
    const char *host = scheme_end ? scheme_end + strlen("://") : url;
    /* One webhook can be reached under several names of the host, and versions of the API. */
    const char *webhook = strstr(host, "/webhooks/");
    if (!webhook) webhook = url;
    name_key(pace.webhook_key, webhook, strcspn(webhook, "?"));
    name_key(pace.host_key, host, strcspn(host, "/?"));
    uint8_t holder[sizeof pace.holder / 2];
    randombytes_buf(holder, sizeof holder);
    sodium_bin2hex(pace.holder, sizeof pace.holder, holder, sizeof holder);
    return pace;
}

static script_t script_about(const pace_t *pace, int64_t time_ms, arena_t *arena) {
    script_t script = {.arena = arena};
    script_key(&script, pace->webhook_key);
    script_key(&script, pace->host_key);
    script_text(&script, pace->holder);
    script_number(&script, time_ms);
    return script;
}

void pace_take(store_t *store, const pace_t *pace, redis_done_fn *done, void *context) {
    arena_t arena = {0};
    script_t script = script_about(pace, PACE_TURN_MS, &arena);
    script_run(&script, store_redis(store), &library, "take", done, context);
    arena_fini(&arena);
}

void pace_release(store_t *store, const pace_t *pace, int64_t pause_ms, bool is_global) {
    arena_t arena = {0};
    script_t script = script_about(pace, pause_ms, &arena);
    script_number(&script, is_global);
    script_run(&script, store_redis(store), &library, "release", NULL, NULL);
    arena_fini(&arena);
}
