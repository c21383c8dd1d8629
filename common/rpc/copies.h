/* A client's links to the copies of every service, and the choice among them. */
#pragma once

#include "common/rpc/link.h"

typedef struct {
    list_t links[SERVICE_COUNT];
} rpc_copies_t;

void rpc_copies_init(rpc_copies_t *copies);
void rpc_copies_fini(rpc_copies_t *copies);

/* Adds links for the copies that are new, and marks the links of those that are missing. */
void rpc_copies_update(rpc_copies_t *copies, rpc_link_owner_t *owner, const rpc_copy_t *listed,
                       size_t count);

/* The hash is the same in every process, so all clients pick the same copy. */
uint64_t rpc_key_hash(const char *key);

/* The best link for a key, or NULL. Copies that answer and are in the registry come first, then
 * those that answer but have dropped out of it, and silent ones last. */
rpc_link_t *rpc_copies_pick(const rpc_copies_t *copies, service_kind_t kind, uint64_t key_hash);

size_t rpc_copies_live_count(const rpc_copies_t *copies, service_kind_t kind);
