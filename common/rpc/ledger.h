/* A client's calls and streams by id. The id holds its own place, so an answer finds its call with
 * no hashing, and a late answer finds nothing. A zeroed ledger is empty and ready. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    struct rpc_ledger_line *lines;
    size_t size;
    size_t count;      /* Of the lines in use. */
    size_t first_free; /* `size` if there is none. */
    uint64_t serial;
} rpc_ledger_t;

/* Frees the ledger's own memory, and none of its values. */
void rpc_ledger_fini(rpc_ledger_t *ledger);

/* Returns an id above 0 that has not been given before. */
uint64_t rpc_ledger_add(rpc_ledger_t *ledger, void *value);

/* NULL unless the id is in the ledger. */
void *rpc_ledger_get(const rpc_ledger_t *ledger, uint64_t id);

/* The id must be in the ledger. */
void rpc_ledger_remove(rpc_ledger_t *ledger, uint64_t id);

/* `visit` may add and remove values. */
void rpc_ledger_each(rpc_ledger_t *ledger, void (*visit)(void *value, void *context),
                     void *context);
