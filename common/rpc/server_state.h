/* What the server's files share: server.c has the socket and the peers, server_call.c the handlers
 * and calls, server_stream.c the streams, and server_pace.c the turns of bulk output. */
#pragma once

#include "common/base/hash_map.h"
#include "common/rpc/curve.h"
#include "common/rpc/frame.h"
#include "common/rpc/server.h"
#include "common/runtime/metrics.h"

struct rpc_server {
    loop_t *loop;
    char *copy_id;
    int port;
    void *zmq;
    rpc_socket_t *socket;
    curve_authenticator_t authenticator;
    flush_t flush;
    alarm_t *retry;
    alarm_t *peer_check;
    hash_map_t handlers;
    rpc_success_fn *on_success;
    hash_map_t peers;
    list_t unsent_peers;
    list_t pacing_peers;   /* Those for which turns wait. */
    list_t orphaned_turns; /* Their peer has gone, and they have yet to hear of it. */
    list_t calls;
    list_t cancelled_streams; /* Their cancel callbacks have yet to run. */
    size_t call_count;
    size_t stream_count;
    metric_t *open_streams;
    bool is_draining;
};

/* One connection of a client. A client that connects again is a new peer. */
typedef struct {
    rpc_server_t *server;
    list_t unsent;
    buffer_t frame;
    hash_map_t streams;
    size_t call_count; /* A peer that is gone is freed with its last call. */
    int quiet_checks;
    bool is_gone;

    /* Our monotonic clock less the peer's, by its quickest item, and when that came; or 0. */
    int64_t clock_offset_ms;
    int64_t clock_read_ms;

    /* Where the frame holds the last stream message, which the next may repeat. */
    size_t last_message_at;
    size_t last_message_size;

    bool returns_marks;
    uint64_t sent_size;
    uint64_t marked_size;
    uint64_t taken_size; /* How much of `sent_size` the peer has got to, */
    int64_t taken_ms;    /* and when that last moved. */
    list_t turns[RPC_PRIORITY_COUNT];
    rpc_turn_t *running_turn;
    list_t pacing;

    size_t address_size;
    uint8_t address[];
} rpc_peer_t;

/* The frame that the peer will be sent next. Append to it at once, and do not keep the pointer. */
buffer_t *rpc_peer_frame(rpc_peer_t *peer);

bool rpc_peer_is_full(const rpc_peer_t *peer);
void rpc_peer_send_end(rpc_peer_t *peer, uint64_t id, status_t status, const problem_t *problem);
void rpc_peer_release(rpc_peer_t *peer);

/* When the peer made the item, by our monotonic clock. Each item also refines that estimate. */
int64_t rpc_peer_made_ms(rpc_peer_t *peer, const envelope_t *envelope);

/* Starts the periodic check that the clients of open streams are still there. */
void rpc_server_schedule_peer_check(rpc_server_t *server);

/* Takes the arena, in which the envelope lives. */
void rpc_call_start(rpc_peer_t *peer, arena_t *arena, const envelope_t *envelope, bytes_t body);

void rpc_calls_abandon(rpc_server_t *server);

/* A stream is made as soon as it is opened, since the client may cancel it before the handler has
 * accepted it. */
rpc_stream_t *rpc_stream_new(rpc_peer_t *peer, uint64_t id);
rpc_stream_t *rpc_stream_new_cancelled(rpc_server_t *server);
void rpc_stream_adopt(rpc_stream_t *stream, rpc_cancel_fn *on_cancel, void *context);

/* Sends the client the end of the stream, unless `problem` is NULL, and queues its cancel
 * callback. */
void rpc_stream_cancel(rpc_stream_t *stream, status_t status, const problem_t *problem);
void rpc_stream_set_paused(rpc_stream_t *stream, bool is_paused);
void rpc_streams_cancel(rpc_peer_t *peer, const problem_t *problem);
void rpc_streams_run_cancel_callbacks(rpc_server_t *server);

/* Counts a response or a stream's message of this size. */
void rpc_peer_count_output(rpc_peer_t *peer, size_t size);

/* Ends the frame with a mark, if one is due; and takes note of one that has come back. */
void rpc_peer_add_mark(rpc_peer_t *peer);
void rpc_peer_note_mark(rpc_peer_t *peer, uint64_t mark);

bool rpc_peer_take_turn(rpc_peer_t *peer, rpc_turn_t *turn);
void rpc_peer_queue_turn(rpc_peer_t *peer, rpc_turn_t *turn);
void rpc_peer_orphan_turns(rpc_peer_t *peer);

/* Runs as many of the waiting turns as there is room for. */
void rpc_server_run_turns(rpc_server_t *server);
