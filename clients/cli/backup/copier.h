/* Copies groups of keys from Redis into a backup. Each group is read at one moment, and a few
 * groups share a round trip. */
#pragma once

#include "clients/cli/admin/calls.h"
#include "clients/cli/backup/file.h"

enum { GROUP_KEYS_MAX = 9, COPIER_GROUPS_MAX = 32, LOG_TAG_SIZE = 8 };

/* One key as it was read. A hash or a sorted set has two values for each member. */
typedef struct {
    const char *key;
    const char *type;   /* As TYPE names it; "none" if there is no such key. */
    int64_t expires_ms; /* Negative for never. */
    redisReply **values;
    size_t count;
} contents_t;

typedef struct group group_t;

/* Gets the contents of each of the group's keys, which are lent. It must not call Redis. */
typedef void group_read_fn(const group_t *group, contents_t *contents);

struct group {
    const char *keys[GROUP_KEYS_MAX]; /* Of one slot, and ended by NULL unless it is full. */
    size_t whole_count;               /* Of the keys after these, only `member` is read. */
    const char *member;
    bytes_t known_tag; /* If the first key is a log that still ends in this, nothing is read. */
    group_read_fn *on_read;
    void *context;
};

/* Set `pipeline.admin` and `writer`, and zero the rest. */
typedef struct {
    pipeline_t pipeline; /* Its arena lasts until the next groups have been read. */
    backup_writer_t *writer;
    group_t groups[COPIER_GROUPS_MAX];
    const redisReply *replies[COPIER_GROUPS_MAX];
    size_t count;
} copier_t;

/* Has the group read by the end of the next copier_flush(). Its texts must last until then. */
MUST_CHECK status_t copier_read(copier_t *copier, const group_t *group);
MUST_CHECK status_t copier_flush(copier_t *copier);

/* Writes the commands that add these contents to their key. */
void copier_write(copier_t *copier, const contents_t *contents);

/* Writes a command of a key and up to two more words, each of which may be NULL. */
void copier_write_command(copier_t *copier, const char *name, const char *key, const char *first,
                          const char *second);
