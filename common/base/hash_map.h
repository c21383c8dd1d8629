/* A hash map from byte strings to pointers. A zeroed map is empty and ready. Keys may come from
 * users: the hash is keyed at random, so they cannot be chosen to collide. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "common/base/buffer.h"

typedef struct {
    struct hash_map_node **buckets;
    size_t bucket_count;
    size_t count;
    uint8_t hash_key[16];
} hash_map_t;

/* Releases the keys, but not the values. */
void hash_map_fini(hash_map_t *map);

/* NULL if the key is absent. */
void *hash_map_get(const hash_map_t *map, bytes_t key);

/* Copies the key, which must be absent. */
void hash_map_put(hash_map_t *map, bytes_t key, void *value);

/* Returns the value that was there, or NULL. */
void *hash_map_remove(hash_map_t *map, bytes_t key);

/* Visits every value, in no order. The visitor may remove the key being visited, and no other. */
void hash_map_each(hash_map_t *map, void (*visit)(void *value, void *context), void *context);
