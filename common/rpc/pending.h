/* A client's record of one call or stream. */
#pragma once

#include "common/rpc/link.h"

typedef struct rpc_pending rpc_pending_t;

/* What it takes to send the request, and to send it again. A stream drops it once it is sent. */
typedef struct {
    list_t timed;
    rpc_pending_t *pending;
    int64_t deadline_ms;
    int64_t send_at_ms;    /* Used only while it waits to be sent. */
    int64_t give_up_at_ms; /* Used only while it waits to be sent. */
    int64_t batch_ms;
    int sends;
    size_t envelope_size;
    size_t body_size;
    uint8_t bytes[];
} rpc_outgoing_t;

struct rpc_pending {
    list_t in_list; /* Among a link's calls or streams, the waiting, or the failed. */
    rpc_id_t id;
    uint64_t key_hash;
    rpc_result_fn *on_result;
    void *context;
    const ProtobufCMessageDescriptor *output; /* NULL to leave results encoded. */
    rpc_link_t *link;                         /* Where it was sent. */
    rpc_outgoing_t *outgoing;
    uint8_t to;      /* A service_kind_t. */
    uint8_t failure; /* Why it failed, once it has. */
    bool is_stream;
};

/* The caller sets `id`. If the request has no key, `key_hash` is 0 and the caller sets that too. */
rpc_pending_t *rpc_pending_new(const rpc_request_t *request, bool is_stream, int64_t now_ms);
void rpc_pending_destroy(rpc_pending_t **pending);

void rpc_pending_drop_outgoing(rpc_pending_t *pending);

/* Adds the request to the link's next frame, and the record to the link's calls or streams. */
void rpc_pending_send(rpc_pending_t *pending, rpc_link_t *link, int64_t now_ms);

/* The result that an item from the server stands for. */
rpc_result_t rpc_pending_result(const rpc_pending_t *pending, arena_t *arena,
                                const envelope_t *envelope, bytes_t body);
