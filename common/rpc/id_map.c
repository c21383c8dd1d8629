#include "common/rpc/id_map.h"

#include <assert.h>
#include <stdlib.h>

#include "common/base/memory.h"

enum { ENTRIES_MAX = 1 << 22, FIRST_SIZE = 64 };

struct rpc_id_map_entry {
    void *value; /* NULL if the entry is free. */
    uint64_t id; /* In a free entry, the index of the next free one. */
};

void rpc_id_map_fini(rpc_id_map_t *map) {
    free(map->entries);
    *map = (rpc_id_map_t){0};
}

static void grow(rpc_id_map_t *map) {
    size_t size = map->size + map->size / 2 + FIRST_SIZE;
    assert(size <= ENTRIES_MAX); /* The client's limits on calls and streams are well below. */
    map->entries = memory_resize(map->entries, size * sizeof *map->entries);
    for (; map->size < size; map->size++) {
        map->entries[map->size] = (struct rpc_id_map_entry){NULL, map->size + 1};
    }
}

uint64_t rpc_id_map_add(rpc_id_map_t *map, void *value) {
    if (map->first_free == map->size) grow(map);
    size_t index = map->first_free;
    struct rpc_id_map_entry *entry = &map->entries[index];
    map->first_free = entry->id;
    map->count++;
    *entry = (struct rpc_id_map_entry){value, ++map->serial * ENTRIES_MAX + index};
    return entry->id;
}

void *rpc_id_map_get(const rpc_id_map_t *map, uint64_t id) {
    size_t index = id % ENTRIES_MAX;
    return index < map->size && map->entries[index].id == id ? map->entries[index].value : NULL;
}

void rpc_id_map_remove(rpc_id_map_t *map, uint64_t id) {
    assert(rpc_id_map_get(map, id));
    map->entries[id % ENTRIES_MAX] = (struct rpc_id_map_entry){NULL, map->first_free};
    map->first_free = id % ENTRIES_MAX;
    map->count--;
}

void rpc_id_map_each(rpc_id_map_t *map, void (*visit)(void *value, void *context), void *context) {
    for (size_t index = 0; index < map->size; index++) {
        if (map->entries[index].value) visit(map->entries[index].value, context);
    }
}
