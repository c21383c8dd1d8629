#include "common/base/table.h"

#include <assert.h>
#include <sodium.h>
#include <stdlib.h>

#include "common/base/memory.h"

enum { FIRST_BUCKETS = 16 };

struct table_node {
    struct table_node *next;
    void *value;
    uint32_t hash;
    uint32_t key_size;
    uint8_t key[];
};

static uint32_t hash_of(const table_t *table, bytes_t key) {
    _Static_assert(sizeof table->hash_key == crypto_shorthash_KEYBYTES, "SipHash's key");
    uint8_t digest[crypto_shorthash_BYTES];
    crypto_shorthash(digest, key.data, key.size, table->hash_key);
    uint32_t hash;
    memcpy(&hash, digest, sizeof hash);
    return hash;
}

/* The link that points, or would point, to the key's node. */
static struct table_node **find(const table_t *table, bytes_t key, uint32_t hash) {
    struct table_node **link = &table->buckets[hash & (table->bucket_count - 1)];
    for (; *link; link = &(*link)->next) {
        const struct table_node *node = *link;
        if (node->hash != hash || node->key_size != key.size) continue;
        if (key.size == 0 || memcmp(node->key, key.data, key.size) == 0) break;
    }
    return link;
}

static void grow(table_t *table) {
    if (!table->buckets) randombytes_buf(table->hash_key, sizeof table->hash_key);
    size_t count = table->buckets ? table->bucket_count * 2 : FIRST_BUCKETS;
    struct table_node **buckets = memory_new(count * sizeof *buckets);
    for (size_t i = 0; i < table->bucket_count; i++) {
        for (struct table_node *node = table->buckets[i], *next; node; node = next) {
            next = node->next;
            node->next = buckets[node->hash & (count - 1)];
            buckets[node->hash & (count - 1)] = node;
        }
    }
    free(table->buckets);
    table->buckets = buckets;
    table->bucket_count = count;
}

void table_fini(table_t *table) {
    for (size_t i = 0; i < table->bucket_count; i++) {
        for (struct table_node *node = table->buckets[i], *next; node; node = next) {
            next = node->next;
            free(node);
        }
    }
    free(table->buckets);
    *table = (table_t){0};
}

void *table_get(const table_t *table, bytes_t key) {
    if (table->count == 0) return NULL;
    const struct table_node *node = *find(table, key, hash_of(table, key));
    return node ? node->value : NULL;
}

void table_put(table_t *table, bytes_t key, void *value) {
    if (table->count >= table->bucket_count) grow(table);
    uint32_t hash = hash_of(table, key);
    struct table_node **link = find(table, key, hash);
    assert(!*link);
    struct table_node *node = memory_new(sizeof *node + key.size);
    node->value = value;
    node->hash = hash;
    node->key_size = (uint32_t)key.size;
    if (key.size) memcpy(node->key, key.data, key.size);
    *link = node;
    table->count++;
}

void *table_remove(table_t *table, bytes_t key) {
    if (table->count == 0) return NULL;
    struct table_node **link = find(table, key, hash_of(table, key));
    struct table_node *node = *link;
    if (!node) return NULL;
    void *value = node->value;
    *link = node->next;
    free(node);
    table->count--;
    return value;
}

void table_each(table_t *table, void (*visit)(void *value, void *context), void *context) {
    for (size_t i = 0; i < table->bucket_count; i++) {
        for (struct table_node *node = table->buckets[i], *next; node; node = next) {
            next = node->next;
            visit(node->value, context);
        }
    }
}
