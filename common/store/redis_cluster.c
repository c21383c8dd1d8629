#include "common/store/redis_cluster.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/hash_map.h"
#include "common/base/memory.h"
#include "common/store/redis_sentinel.h"
#include "common/store/redis_wire.h"

enum { REFRESH_MS = 100, SEED = 0 };

_Static_assert(REDIS_NODES_MAX <= UINT8_MAX + 1, "a slot's owner is one byte");

struct redis_cluster {
    loop_t *loop;
    int wait_replicas;
    redis_tls_t *tls; /* Every node gets it, however it was found, so none is dialled in clear. */
    redis_sentinels_t *sentinels;
    enum { MODE_UNKNOWN, MODE_STANDALONE, MODE_CLUSTER } mode;
    redis_node_t *nodes[REDIS_NODES_MAX]; /* Unused places are NULL. The seed is never removed. */
    uint8_t owners[REDIS_SLOTS];

    alarm_t *alarm;
    link_request_t refresh;
    size_t asked; /* The node that was last asked for the map. */
};

static void on_link_changed(void *context);

/* Finds or adds the node; the seed if there is no room. */
static size_t node_index(redis_cluster_t *cluster, const redis_url_t *url) {
    size_t gap = REDIS_NODES_MAX;
    for (size_t i = REDIS_NODES_MAX; i-- > 0;) {
        if (!cluster->nodes[i]) {
            gap = i;
            continue;
        }
        const redis_url_t *known = redis_link_url(cluster->nodes[i]->link);
        if (known->port == url->port && strcmp(known->host, url->host) == 0) return i;
    }
    if (gap == REDIS_NODES_MAX) return SEED;
    redis_node_t *node = memory_new(sizeof *node);
    node->link = redis_link_new(url, &(redis_link_options_t){.loop = cluster->loop,
                                                             .tls = cluster->tls,
                                                             .changed = on_link_changed,
                                                             .context = cluster});
    redis_health_init(&node->health, cluster->loop, node->link);
    replica_gate_init(&node->gate, cluster->loop, node->link, cluster->wait_replicas);
    cluster->nodes[gap] = node;
    return gap;
}

/* Finds or adds the node that a reply from `from` names. An empty host means the same host. */
static size_t named_node(redis_cluster_t *cluster, const redis_node_t *from, bytes_t host,
                         long long port) {
    if (port <= 0 || port > UINT16_MAX) return SEED;
    redis_url_t url = *redis_link_url(from->link);
    url.port = (int)port;
    if (host.size > 0) snprintf(url.host, sizeof url.host, "%.*s", (int)host.size, host.data);
    return node_index(cluster, &url);
}

static void node_destroy(redis_node_t **node) {
    if (!*node) return;
    redis_link_destroy(&(*node)->link);
    replica_gate_fini(&(*node)->gate);
    redis_health_fini(&(*node)->health);
    free(*node);
    *node = NULL;
}

/* Drops nodes that serve nothing and cannot be reached; returns whether all that serve are up. */
static bool prune_nodes(redis_cluster_t *cluster) {
    bool serves[REDIS_NODES_MAX] = {0};
    for (size_t slot = 0; slot < REDIS_SLOTS; slot++) serves[cluster->owners[slot]] = true;
    bool are_up = true;
    for (size_t i = 0; i < REDIS_NODES_MAX; i++) {
        if (!cluster->nodes[i] || !redis_link_is_down(cluster->nodes[i]->link)) continue;
        if (serves[i]) {
            are_up = false;
        } else if (i != SEED) {
            node_destroy(&cluster->nodes[i]);
        }
    }
    return are_up;
}

/* A range is [first slot, last slot, [primary's host, port, ...], replicas...]. */
static void read_range(redis_cluster_t *cluster, const redisReply *range) {
    if (range->elements < 3 || range->element[2]->elements < 2) return;
    long long first = range->element[0]->integer, last = range->element[1]->integer;
    if (first < 0 || last < first || last >= REDIS_SLOTS) return;
    redisReply **primary = range->element[2]->element;
    size_t owner = named_node(cluster, cluster->nodes[cluster->asked],
                              redis_reply_bytes(primary[0]), primary[1]->integer);
    memset(cluster->owners + first, (int)owner, last - first + 1);
}

static void on_map(link_request_t *request, const redisReply *reply) {
    redis_cluster_t *cluster = CONTAINER_OF(request, redis_cluster_t, refresh);
    if (reply && reply->type == REDIS_REPLY_ARRAY) {
        cluster->mode = MODE_CLUSTER;
        for (size_t i = 0; i < reply->elements; i++) read_range(cluster, reply->element[i]);
        if (prune_nodes(cluster)) return;
    } else if (reply && (redis_error_is(reply, "ERR") || redis_error_is(reply, "NOPERM"))) {
        cluster->mode = MODE_STANDALONE;
    }
    redis_cluster_refresh_soon(cluster);
}

/* Asks a different node each time, since one that is cut off from the rest has a stale map. */
static void on_refresh(void *context) {
    redis_cluster_t *cluster = context;
    if (!list_is_empty(&cluster->refresh.in_list)) {
        redis_cluster_refresh_soon(cluster);
        return;
    }
    for (size_t tries = 0; tries < REDIS_NODES_MAX; tries++) {
        cluster->asked = (cluster->asked + 1) % REDIS_NODES_MAX;
        redis_node_t *node = cluster->nodes[cluster->asked];
        if (node && redis_link_is_up(node->link) &&
            redis_link_send(node->link, &cluster->refresh)) {
            return;
        }
    }
}

void redis_cluster_refresh_soon(redis_cluster_t *cluster) {
    if (cluster->mode != MODE_STANDALONE) alarm_set_within(cluster->alarm, REFRESH_MS);
}

static void on_link_changed(void *context) {
    redis_cluster_t *cluster = context;
    if (cluster->mode == MODE_UNKNOWN) {
        on_refresh(cluster);
    } else {
        redis_cluster_refresh_soon(cluster);
    }
}

redis_cluster_t *redis_cluster_new(loop_t *loop, const redis_url_t *seed, int wait_replicas) {
    redis_cluster_t *cluster = memory_new(sizeof *cluster);
    cluster->loop = loop;
    cluster->wait_replicas = wait_replicas;
    cluster->alarm = alarm_new(loop, on_refresh, cluster);
    list_init(&cluster->refresh.in_list);
    cluster->refresh.command = text_bytes("*2\r\n$7\r\nCLUSTER\r\n$5\r\nSLOTS\r\n");
    cluster->refresh.answered = on_map;
    cluster->tls = redis_tls_new(seed);
    node_index(cluster, seed);
    cluster->sentinels = redis_sentinels_new(loop, cluster->tls, cluster->nodes[SEED]->link);
    return cluster;
}

void redis_cluster_destroy(redis_cluster_t **cluster) {
    if (!*cluster) return;
    redis_sentinels_destroy(&(*cluster)->sentinels);
    for (size_t i = 0; i < REDIS_NODES_MAX; i++) node_destroy(&(*cluster)->nodes[i]);
    redis_tls_destroy(&(*cluster)->tls);
    alarm_destroy(&(*cluster)->alarm);
    free(*cluster);
    *cluster = NULL;
}

redis_node_t *redis_cluster_node(const redis_cluster_t *cluster, uint16_t slot) {
    return cluster->nodes[cluster->owners[slot]];
}

/* The error reads "MOVED 3999 127.0.0.1:6381", or the same with ASK. */
redis_node_t *redis_cluster_follow(redis_cluster_t *cluster, const redis_node_t *from,
                                   const redisReply *error) {
    char *host = NULL;
    unsigned long slot = strtoul(strchrnul(error->str, ' '), &host, 10);
    const char *colon = strrchr(host, ':');
    if (slot >= REDIS_SLOTS || *host++ != ' ' || !colon) return NULL;
    size_t index = named_node(cluster, from, (bytes_t){(const uint8_t *)host, colon - host},
                              strtol(colon + 1, NULL, 10));
    if (redis_error_is(error, "MOVED")) {
        cluster->owners[slot] = (uint8_t)index;
        cluster->mode = MODE_CLUSTER;
        redis_cluster_refresh_soon(cluster);
    }
    return cluster->nodes[index];
}

bool redis_cluster_is_ready(const redis_cluster_t *cluster) {
    for (size_t i = 0; i < REDIS_NODES_MAX && cluster->mode != MODE_UNKNOWN; i++) {
        if (cluster->nodes[i] && redis_link_is_up(cluster->nodes[i]->link)) return true;
    }
    return false;
}

bool redis_cluster_is_standalone(const redis_cluster_t *cluster) {
    return cluster->mode == MODE_STANDALONE;
}

size_t redis_cluster_primary_slots(const redis_cluster_t *cluster,
                                   uint16_t slots[REDIS_NODES_MAX]) {
    if (cluster->mode != MODE_CLUSTER) {
        slots[0] = 0;
        return 1;
    }
    bool is_seen[REDIS_NODES_MAX] = {0};
    size_t count = 0;
    for (size_t slot = 0; slot < REDIS_SLOTS; slot++) {
        if (!is_seen[cluster->owners[slot]]) slots[count++] = (uint16_t)slot;
        is_seen[cluster->owners[slot]] = true;
    }
    return count;
}
