#include "common/rpc/copies.h"

#include <string.h>

void rpc_copies_init(rpc_copies_t *copies) {
    for (service_kind_t kind = 0; kind < SERVICE_COUNT; kind++) list_init(&copies->links[kind]);
}

void rpc_copies_fini(rpc_copies_t *copies) {
    for (service_kind_t kind = 0; kind < SERVICE_COUNT; kind++) {
        LIST_EACH(each, &copies->links[kind]) {
            rpc_link_t *link = CONTAINER_OF(each, rpc_link_t, in_client);
            rpc_link_destroy(&link);
        }
    }
}

static rpc_link_t *find(const rpc_copies_t *copies, const rpc_copy_t *copy) {
    LIST_EACH(each, &copies->links[copy->kind]) {
        rpc_link_t *link = CONTAINER_OF(each, rpc_link_t, in_client);
        if (!strcmp(link->copy_id, copy->id) && !strcmp(link->address, copy->address)) return link;
    }
    return NULL;
}

void rpc_copies_update(rpc_copies_t *copies, rpc_link_owner_t *owner, const rpc_copy_t *listed,
                       size_t count) {
    for (service_kind_t kind = 0; kind < SERVICE_COUNT; kind++) {
        LIST_EACH(each, &copies->links[kind]) {
            CONTAINER_OF(each, rpc_link_t, in_client)->is_listed = false;
        }
    }
    for (const rpc_copy_t *copy = listed; copy < listed + count; copy++) {
        rpc_link_t *link = find(copies, copy);
        if (!link) {
            link = rpc_link_new(owner, copy);
            link->hash = rpc_key_hash(copy->id);
            list_append(&copies->links[copy->kind], &link->in_client);
        }
        link->is_listed = true;
    }
}

/* SplitMix64's finalizer. */
static uint64_t mix(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31);
}

/* FNV-1a, mixed. */
uint64_t rpc_key_hash(const char *key) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (; *key; key++) hash = (hash ^ (uint8_t)*key) * 0x100000001b3U;
    return mix(hash);
}

static int rank_of(const rpc_link_t *link) {
    if (link->state == LINK_UP) return link->is_listed ? 3 : 2;
    return link->state == LINK_SILENT ? 1 : 0;
}

rpc_link_t *rpc_copies_pick(const rpc_copies_t *copies, service_kind_t kind, uint64_t key_hash) {
    rpc_link_t *best = NULL;
    int best_rank = 1;
    uint64_t best_weight = 0;
    LIST_EACH(each, &copies->links[kind]) {
        rpc_link_t *link = CONTAINER_OF(each, rpc_link_t, in_client);
        int rank = rank_of(link);
        uint64_t weight = mix(link->hash ^ key_hash);
        if (rank < best_rank || (rank == best_rank && weight < best_weight)) continue;
        best = link;
        best_rank = rank;
        best_weight = weight;
    }
    return best;
}

size_t rpc_copies_live_count(const rpc_copies_t *copies, service_kind_t kind) {
    size_t count = 0;
    LIST_EACH(each, &copies->links[kind]) {
        count += CONTAINER_OF(each, rpc_link_t, in_client)->state == LINK_UP;
    }
    return count;
}
