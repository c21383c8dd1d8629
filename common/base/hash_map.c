#include "common/base/hash_map.h"

#include <assert.h>
#include <sodium.h>
#include <stdlib.h>

#include "common/base/memory.h"

enum { FIRST_BUCKETS = 16 };

struct hash_map_node {
    struct hash_map_node *next;
    void *value;
    uint32_t hash;
    uint32_t key_size;
    uint8_t key[];
};

static uint32_t hash_of(const hash_map_t *map, bytes_t key) {
    _Static_assert(sizeof map->hash_key == crypto_shorthash_KEYBYTES, "SipHash's key");
    uint8_t digest[crypto_shorthash_BYTES];
    crypto_shorthash(digest, key.data, key.size, map->hash_key);
    uint32_t hash;
    memcpy(&hash, digest, sizeof hash);
    return hash;
}

/* The link that points, or would point, to the key's node. */
static struct hash_map_node **find(const hash_map_t *map, bytes_t key, uint32_t hash) {
    struct hash_map_node **link = &map->buckets[hash & (map->bucket_count - 1)];
    for (; *link; link = &(*link)->next) {
        const struct hash_map_node *node = *link;
        if (node->hash != hash || node->key_size != key.size) continue;
        if (key.size == 0 || memcmp(node->key, key.data, key.size) == 0) break;
    }
    return link;
}

static void grow(hash_map_t *map) {
    if (!map->buckets) randombytes_buf(map->hash_key, sizeof map->hash_key);
    size_t count = map->buckets ? map->bucket_count * 2 : FIRST_BUCKETS;
    struct hash_map_node **buckets = memory_new(count * sizeof *buckets);
    for (size_t i = 0; i < map->bucket_count; i++) {
        for (struct hash_map_node *node = map->buckets[i], *next; node; node = next) {
            next = node->next;
            node->next = buckets[node->hash & (count - 1)];
            buckets[node->hash & (count - 1)] = node;
        }
    }
    free(map->buckets);
    map->buckets = buckets;
    map->bucket_count = count;
}

void hash_map_fini(hash_map_t *map) {
    for (size_t i = 0; i < map->bucket_count; i++) {
        for (struct hash_map_node *node = map->buckets[i], *next; node; node = next) {
            next = node->next;
            free(node);
        }
    }
    free(map->buckets);
    *map = (hash_map_t){0};
}

void *hash_map_get(const hash_map_t *map, bytes_t key) {
    if (map->count == 0) return NULL;
    const struct hash_map_node *node = *find(map, key, hash_of(map, key));
    return node ? node->value : NULL;
}

void hash_map_put(hash_map_t *map, bytes_t key, void *value) {
    if (map->count >= map->bucket_count) grow(map);
    uint32_t hash = hash_of(map, key);
    struct hash_map_node **link = find(map, key, hash);
    assert(!*link);
    struct hash_map_node *node = memory_new(sizeof *node + key.size);
    node->value = value;
    node->hash = hash;
    node->key_size = (uint32_t)key.size;
    if (key.size) memcpy(node->key, key.data, key.size);
    *link = node;
    map->count++;
}

void *hash_map_remove(hash_map_t *map, bytes_t key) {
    if (map->count == 0) return NULL;
    struct hash_map_node **link = find(map, key, hash_of(map, key));
    struct hash_map_node *node = *link;
    if (!node) return NULL;
    void *value = node->value;
    *link = node->next;
    free(node);
    map->count--;
    return value;
}

void hash_map_each(hash_map_t *map, void (*visit)(void *value, void *context), void *context) {
    for (size_t i = 0; i < map->bucket_count; i++) {
        for (struct hash_map_node *node = map->buckets[i], *next; node; node = next) {
            next = node->next;
            visit(node->value, context);
        }
    }
}
