/* The nodes of a Redis Cluster, and which serves each slot. A standalone Redis serves them all,
 * and so does the primary that Sentinels name. */
#pragma once

#include "common/store/redis_health.h"
#include "common/store/redis_replicas.h"

typedef struct {
    redis_link_t *link;
    replica_gate_t gate;
    redis_health_t health;
} redis_node_t;

typedef struct redis_cluster redis_cluster_t;

redis_cluster_t *redis_cluster_new(loop_t *loop, const redis_url_t *seed, int wait_replicas);

/* Destroys the nodes, which answer what is pending. */
void redis_cluster_destroy(redis_cluster_t **cluster);

/* A node lasts while it has unanswered requests, and otherwise until the next callback. */
redis_node_t *redis_cluster_node(const redis_cluster_t *cluster, uint16_t slot);

/* The node that a MOVED or ASK error from `from` names, or NULL. MOVED also updates the map. */
redis_node_t *redis_cluster_follow(redis_cluster_t *cluster, const redis_node_t *from,
                                   const redisReply *error);

/* Reads the map again soon. */
void redis_cluster_refresh_soon(redis_cluster_t *cluster);

/* Whether the map has been read and some node is up. */
bool redis_cluster_is_ready(const redis_cluster_t *cluster);

/* Whether Redis has said that it is no cluster. */
bool redis_cluster_is_standalone(const redis_cluster_t *cluster);

size_t redis_cluster_primary_slots(const redis_cluster_t *cluster, uint16_t slots[REDIS_NODES_MAX]);
