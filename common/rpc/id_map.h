/* A client's calls and streams by id. The id holds its own place, so an answer finds its call with
 * no hashing, and a late answer finds nothing. A zeroed ledger is empty and ready. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    struct rpc_id_map_entry *entries;
    size_t size;
    size_t count;      /* Of the lines in use. */
    size_t first_free; /* `size` if there is none. */
    uint64_t serial;
} rpc_id_map_t;

/* Frees the ledger's own memory, and none of its values. */
void rpc_id_map_fini(rpc_id_map_t *map);

/* Returns an id above 0 that has not been given before. */
uint64_t rpc_id_map_add(rpc_id_map_t *map, void *value);

/* NULL unless the id is in the ledger. */
void *rpc_id_map_get(const rpc_id_map_t *map, uint64_t id);

/* The id must be in the ledger. */
void rpc_id_map_remove(rpc_id_map_t *map, uint64_t id);

/* `visit` may add and remove values. */
void rpc_id_map_each(rpc_id_map_t *map, void (*visit)(void *value, void *context), void *context);
