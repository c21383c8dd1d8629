/* A client's connection to one copy of a service, and what it knows of that copy's health. */
#pragma once

#include "common/rpc/batching.h"
#include "common/rpc/client.h"
#include "common/rpc/curve.h"
#include "common/rpc/frame.h"
#include "common/runtime/metrics.h"

enum { RPC_PROBE_MS = 500 };

typedef enum {
    LINK_DOWN,
    LINK_HANDSHAKE, /* Connected, and waiting for a pong with the expected copy id. */
    LINK_UP,
    LINK_SILENT,   /* Connected, but it has stopped answering. */
    LINK_DRAINING, /* It finishes what it has, and takes nothing new. */
} link_state_t;

typedef struct rpc_link rpc_link_t;

/* What the links of one client share. */
typedef struct {
    loop_t *loop;
    void *zmq;
    curve_keys_t keys;
    size_t monitor_count;
    metric_t *disconnects;
    metric_t *calls_held;
    arena_t scratch;                   /* Reset after each item. */
    void (*changed)(rpc_link_t *link); /* Called after a change of state. */
    void (*received)(rpc_link_t *link, const envelope_t *envelope, bytes_t body);
} rpc_link_owner_t;

struct rpc_link {
    rpc_link_owner_t *owner;
    service_kind_t kind;
    char *copy_id;
    char *address;
    link_state_t state;
    rpc_socket_t *socket;
    rpc_socket_t *monitor;
    buffer_t frame;
    flush_t flush;
    alarm_t *retry; /* Sends the frame, or connects if there is no socket. */
    batching_t batching;
    int quiet_probes;
    int probes_since_send; /* Probes since this end last sent anything. */
    int reconnect_ms;

    /* These fields belong to client.c and copies.c. */
    list_t in_client;
    list_t calls;
    list_t streams;
    uint64_t hash;
    bool is_listed;
};

/* Connects, and again whenever the connection drops. */
rpc_link_t *rpc_link_new(rpc_link_owner_t *owner, const rpc_copy_t *copy);
void rpc_link_destroy(rpc_link_t **link);

/* The frame that will be sent next. Append to it at once, and do not keep the pointer. */
buffer_t *rpc_link_frame(rpc_link_t *link);

/* The same, but the frame may wait this long, unless something else that is added must go at once.
 */
buffer_t *rpc_link_frame_within(rpc_link_t *link, int64_t wait_ms);

/* To be called every RPC_PROBE_MS while this returns true, starting when the link gets work.
 * Silence is counted in probes, not by the clock, so that a client that was itself frozen does not
 * blame others. */
bool rpc_link_probe(rpc_link_t *link);
