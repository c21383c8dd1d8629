/* Maps the ids of a client's calls and streams to their records. An id is a serial number and an
 * index into an array, so a look-up needs no hashing, and a late answer does not find the call that
 * reused the entry. A zeroed map is empty and ready. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    struct rpc_id_map_entry *entries;
    size_t size;
    size_t count;      /* Entries in use. */
    size_t first_free; /* `size` if there is none. */
    uint64_t serial;
} rpc_id_map_t;

/* Frees the map's own memory, and none of its values. */
void rpc_id_map_fini(rpc_id_map_t *map);

/* Returns an id above 0 that has not been given before. */
uint64_t rpc_id_map_add(rpc_id_map_t *map, void *value);

/* NULL unless the id is in the map. */
void *rpc_id_map_get(const rpc_id_map_t *map, uint64_t id);

/* The id must be in the map. */
void rpc_id_map_remove(rpc_id_map_t *map, uint64_t id);

/* `visit` may add and remove values. */
void rpc_id_map_each(rpc_id_map_t *map, void (*visit)(void *value, void *context), void *context);
