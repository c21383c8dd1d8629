/* Every HAP_* variable. To add one: a field here, and a row in settings_table.c. Then rewrite
 * docs/settings.md with `HAP_REWRITE_DOCS=1 build-asan/tests/settings_test`. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/arena.h"
#include "common/base/buffer.h"
#include "common/base/service_kind.h"
#include "common/base/text_list.h"

typedef enum { ENCRYPTION_AUTO, ENCRYPTION_ON } encryption_t;
typedef enum { OFFER_AUTO, OFFER_ON, OFFER_OFF } offer_t;

/* Text is never NULL: what is unset and has no default is "", and such a number is -1. A list's
 * items are trimmed, and none is empty. */
typedef struct {
    arena_t arena;

    /* Every service. */
    const char *secret;
    int64_t log_level; /* A log_level_t. */
    int64_t drain_seconds;
    const char *admin_host;
    int64_t admin_port;

    /* Between services. */
    const char *rpc_host;
    int64_t rpc_port;
    const char *advertise_host;
    int64_t advertise_port;
    int64_t rpc_encryption; /* An encryption_t. */

    /* The store. */
    const char *redis_url;
    const char *redis_ca_file;
    const char *redis_cert_file;
    const char *redis_key_file;
    const char *redis_namespace;
    int64_t wait_replicas;
    int64_t retention_seconds;

    /* The gateway. */
    const char *host;
    int64_t port;
    bool reuse_port;
    const char *public_url; /* Without a slash at the end. */
    text_list_t api_keys;
    text_list_t moderator_keys;
    bool guests;
    const char *jwt_secret;
    const char *jwks_url;
    const char *jwks_file;
    const char *jwks_ca_file;
    int64_t jwks_refresh_seconds;
    const char *jwt_issuer;
    text_list_t jwt_audiences;
    text_list_t jwt_name_claims;
    text_list_t allowed_origins;
    int64_t trusted_proxies;
    const char *web_dir;
    int64_t connections_max;
    int64_t batch_ms;
    int64_t buffer_megabytes;
    int64_t slow_client_seconds;
    int64_t idle_seconds;
    int64_t keepalive_seconds;
    int64_t token_calls_per_second;
    int64_t key_calls_per_second;
    int64_t token_streams_max;
    int64_t guests_per_minute;

    /* Matches. */
    int64_t cache_megabytes;
    int64_t chat; /* A chat_level_t. */

    /* Platforms. */
    const char *webhook_url;
    text_list_t webhook_secrets;
    text_list_t webhook_types;
    text_list_t webhook_hosts;
    text_list_t discord_hosts;
    const char *webhook_ca_file;
    int64_t guest_matches;
    int64_t user_matches;
    int64_t quick_match; /* An offer_t. */
    int64_t rematch;     /* An offer_t. */
    bool fixed_names;
    bool leaderboard_guests;
    int64_t queue_seconds;

    /* `hap up`. */
    int64_t redis_sync; /* 0 for "always", 1 for "everysec" and 2 for "no". */
    int64_t watchdog_seconds;
} settings_t;

/* Sets of programs that read a setting. */
enum {
    FOR_GATEWAY = 1 << SERVICE_GATEWAY,
    FOR_LOBBY = 1 << SERVICE_LOBBY,
    FOR_TIMER = 1 << SERVICE_TIMER,
    FOR_RESOLVER = 1 << SERVICE_RESOLVER,
    FOR_SCORING = 1 << SERVICE_SCORING,
    FOR_UP = 1 << SERVICE_COUNT,
    FOR_WORKERS = FOR_LOBBY | FOR_TIMER | FOR_RESOLVER | FOR_SCORING,
    FOR_SERVICES = FOR_GATEWAY | FOR_WORKERS,
};

/* Reads `environment`, a NULL-ended list of NAME=VALUE such as `environ`. Every value that is set
 * is checked; a required one may be absent unless one of `programs` reads it. With an empty list
 * and no programs it gives the defaults. Call settings_fini() whatever the result. */
MUST_CHECK status_t settings_load(settings_t *settings, char *const *environment, unsigned programs,
                                  problem_t *problem);

void settings_fini(settings_t *settings);

/* Describes the settings that any of `programs` reads, for --help. */
void settings_describe(unsigned programs, buffer_t *out);

/* The table in docs/settings.md. */
void settings_describe_markdown(buffer_t *out);

/* Reads a secret's file as NAME_FILE does. STATUS_NOT_FOUND if there is no such file. */
MUST_CHECK status_t settings_read_file(arena_t *arena, const char *path, char **value,
                                       problem_t *problem);

/* Whether the text is a whole number from `min` to `max`. */
bool settings_parse_number(const char *text, int64_t min, int64_t max, int64_t *number);
