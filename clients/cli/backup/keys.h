/* What a backup and a restore make of each key. docs/storage.md lists the keys. */
#pragma once

#include "clients/cli/admin/admin.h"

/* After "hap:", the patterns of every key but SHARED_SECRET_KEY, and of the logs. */
#define TAGGED_KEYS "{*"
#define LOG_KEYS "{*}:log:*"

/* Where `hap up` keeps the secret when its Redis is not its own. */
#define SHARED_SECRET_KEY "hap:up:secret"

typedef enum {
    STORED_LOG,      /* A match's log. */
    STORED_OF_MATCH, /* Another key of a match, or one with a member for each match of a shard. */
    STORED_INDEX,    /* One of a listing's two keys, which must agree with each other. */
    STORED_RATINGS,  /* One of a game's RATING_KEYS. */
    STORED_HISTORY,  /* A player's rated matches. */
    STORED_RUNNING,  /* It describes running processes, and is never backed up. */
    STORED_SEARCH,   /* Of the search index, which is not backed up: a timer fills it again. */
    STORED_ALONE,    /* Any other key. It depends on none. */
} stored_kind_t;

stored_kind_t stored_kind(const char *key);

/* The keys of a shard that have a member for each match, by the last part of their name. */
typedef enum {
    SHARD_DUE,
    SHARD_OUTBOX,
    SHARD_OVER,
    SHARD_ASIDE,
    SHARD_CENSUS,
    SHARD_SHIFTS,
    SHARD_FAILING,
    SHARD_KEY_COUNT
} shard_key_t;
extern const char *const SHARD_KEYS[SHARD_KEY_COUNT];

/* Describes which Redis process has which slots, and fails while a slot is moving. A scan misses
 * keys if they move or if another process takes it over, so a backup or a restore compares this
 * before and after. */
MUST_CHECK status_t primaries_describe(admin_t *admin, const char **description);
MUST_CHECK status_t primaries_check_unchanged(admin_t *admin, const char *before);
