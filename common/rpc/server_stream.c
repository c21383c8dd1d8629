/* The streams that a server serves. */
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/rpc/server_state.h"

struct rpc_stream {
    rpc_server_t *server;
    rpc_peer_t *peer; /* NULL once cancelled. */
    uint64_t id;
    rpc_cancel_fn *on_cancel; /* NULL until the handler accepts the stream. */
    void *context;
    list_t cancelled;
};

static bytes_t key_of(const rpc_stream_t *stream) {
    return (bytes_t){(const uint8_t *)&stream->id, sizeof stream->id};
}

rpc_stream_t *rpc_stream_new_cancelled(rpc_server_t *server) {
    rpc_stream_t *stream = memory_new(sizeof *stream);
    stream->server = server;
    list_init(&stream->cancelled);
    return stream;
}

rpc_stream_t *rpc_stream_new(rpc_peer_t *peer, uint64_t id) {
    rpc_stream_t *stream = rpc_stream_new_cancelled(peer->server);
    stream->peer = peer;
    stream->id = id;
    hash_map_put(&peer->streams, key_of(stream), stream);
    peer->server->stream_count++;
    metric_add(peer->server->open_streams, 1);
    rpc_server_schedule_peer_check(peer->server);
    return stream;
}

static void detach(rpc_stream_t *stream) {
    hash_map_remove(&stream->peer->streams, key_of(stream));
    stream->peer = NULL;
    stream->server->stream_count--;
    metric_add(stream->server->open_streams, -1);
}

static void queue_cancel_callback(rpc_stream_t *stream) {
    list_append(&stream->server->cancelled_streams, &stream->cancelled);
    flush_request(stream->server->loop, &stream->server->flush);
}

void rpc_stream_adopt(rpc_stream_t *stream, rpc_cancel_fn *on_cancel, void *context) {
    stream->on_cancel = on_cancel;
    stream->context = context;
    if (!stream->peer) queue_cancel_callback(stream);
}

void rpc_stream_cancel(rpc_stream_t *stream, status_t status, const problem_t *problem) {
    if (problem) rpc_peer_send_end(stream->peer, stream->id, status, problem);
    detach(stream);
    if (stream->on_cancel) queue_cancel_callback(stream);
}

static void cancel_as_unavailable(void *stream, void *problem) {
    rpc_stream_cancel(stream, STATUS_UNAVAILABLE, problem);
}

void rpc_streams_cancel(rpc_peer_t *peer, const problem_t *problem) {
    hash_map_each(&peer->streams, cancel_as_unavailable, (void *)problem);
}

void rpc_streams_run_cancel_callbacks(rpc_server_t *server) {
    while (!list_is_empty(&server->cancelled_streams)) {
        rpc_stream_t *stream =
            CONTAINER_OF(server->cancelled_streams.next, rpc_stream_t, cancelled);
        list_remove(&stream->cancelled);
        stream->on_cancel(stream->context);
        free(stream);
    }
}

/* False if the stream was already cancelled, or is cancelled here because the message does not
 * fit. */
static bool has_room(rpc_stream_t *stream, size_t size) {
    if (!stream->peer) return false;
    if (size > RPC_BODY_SIZE_MAX) {
        rpc_stream_cancel(stream, STATUS_RESOURCE_EXHAUSTED,
                          PROBLEM(KEY_SERVICE_MESSAGE_TOO_LARGE));
    } else if (rpc_peer_is_full(stream->peer)) {
        rpc_stream_cancel(stream, STATUS_UNAVAILABLE, PROBLEM(KEY_SERVICE_READ_TOO_SLOWLY));
    }
    return stream->peer != NULL;
}

void rpc_stream_send_parts(rpc_stream_t *stream, const bytes_t *parts, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++) size += parts[i].size;
    if (!has_room(stream, size)) return;
    envelope_t envelope = frame_envelope(ENVELOPE_KIND(MESSAGE), stream->id);
    uint8_t *body = frame_begin(rpc_peer_frame(stream->peer), &envelope, (bytes_t){0}, size);
    for (size_t i = 0; i < count; i++) {
        if (parts[i].size) body = mempcpy(body, parts[i].data, parts[i].size);
    }
}

void rpc_stream_send_bytes(rpc_stream_t *stream, bytes_t message) {
    rpc_stream_send_parts(stream, &message, 1);
}

void rpc_stream_end(rpc_stream_t *stream, status_t status, const problem_t *problem) {
    if (stream->peer) {
        rpc_peer_send_end(stream->peer, stream->id, status, problem);
        detach(stream);
    }
    list_remove(&stream->cancelled);
    free(stream);
}
