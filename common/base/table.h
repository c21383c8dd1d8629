/* A hash table from byte strings to pointers. A zeroed table is empty and ready. Keys may come from
 * users: the hash is keyed at random, so they cannot be chosen to collide. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "common/base/buffer.h"

typedef struct {
    struct table_node **buckets;
    size_t bucket_count;
    size_t count;
    uint8_t hash_key[16];
} table_t;

/* Releases the keys, but not the values. */
void table_fini(table_t *table);

/* NULL if the key is absent. */
void *table_get(const table_t *table, bytes_t key);

/* Copies the key, which must be absent. */
void table_put(table_t *table, bytes_t key, void *value);

/* Returns the value that was there, or NULL. */
void *table_remove(table_t *table, bytes_t key);

/* Visits every value, in no order. The visitor may remove the key being visited, and no other. */
void table_each(table_t *table, void (*visit)(void *value, void *context), void *context);
