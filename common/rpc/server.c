#include "common/rpc/server.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <zmq.h>

#include "common/base/memory.h"
#include "common/rpc/server_state.h"

enum {
    PEER_CHECK_MS = 1000,
    QUIET_CHECKS_TO_PROBE = 2, /* A client with streams pings more often than this. */
    QUIET_CHECKS_MAX = 15,
    LINGER_MS = 500, /* How long a closing socket may take to send its last answers. */
    BACKLOG = 1024,
    ENDPOINT_SIZE = 128,
    USUAL_CALL_SIZE = 1600, /* An order, unpacked, with its envelope and its answer. */
};

buffer_t *rpc_peer_frame(rpc_peer_t *peer) {
    if (list_is_empty(&peer->unsent)) {
        list_append(&peer->server->unsent_peers, &peer->unsent);
        flush_request(peer->server->loop, &peer->server->flush);
    }
    return &peer->frame;
}

bool rpc_peer_is_full(const rpc_peer_t *peer) {
    return peer->frame.size > RPC_QUEUE_SIZE_MAX;
}

void rpc_peer_send_end(rpc_peer_t *peer, uint64_t id, status_t status, const problem_t *problem) {
    if (peer->is_gone) return;
    frame_append_end(rpc_peer_frame(peer), frame_envelope(ENVELOPE_KIND(END), id), status, problem);
}

void rpc_peer_release(rpc_peer_t *peer) {
    if (peer->is_gone && peer->call_count == 0) free(peer);
}

static void drop_peer(void *value, void *context) {
    (void)context;
    rpc_peer_t *peer = value;
    rpc_streams_cancel(peer, NULL);
    rpc_peer_orphan_turns(peer);
    hash_map_remove(&peer->server->peers, (bytes_t){peer->address, peer->address_size});
    hash_map_fini(&peer->streams);
    list_remove(&peer->unsent);
    buffer_fini(&peer->frame);
    peer->is_gone = true;
    rpc_peer_release(peer);
}

static void send_frames(rpc_server_t *server) {
    LIST_EACH(link, &server->unsent_peers) {
        rpc_peer_t *peer = CONTAINER_OF(link, rpc_peer_t, unsent);
        bytes_t address = {peer->address, peer->address_size};
        rpc_peer_add_mark(peer);
        peer->last_message_size = 0;
        status_t status = rpc_socket_send_frame(server->socket, address, &peer->frame);
        if (status == STATUS_OK) {
            list_remove(link);
        } else if (status == STATUS_RESOURCE_EXHAUSTED) {
            alarm_set_within(server->retry, RPC_SOCKET_RETRY_MS);
        } else {
            drop_peer(peer, NULL);
        }
    }
}

static void on_flush(flush_t *flush) {
    rpc_server_t *server = CONTAINER_OF(flush, rpc_server_t, flush);
    rpc_streams_run_cancel_callbacks(server);
    rpc_server_run_turns(server);
    send_frames(server);
}

static void on_retry(void *context) {
    rpc_server_t *server = context;
    flush_request(server->loop, &server->flush);
}

/* A pong also finds dead peers: a ROUTER reports that a peer has gone only when something is sent
 * to it. */
static void send_pong(void *value, void *context) {
    (void)context;
    rpc_peer_t *peer = value;
    if (rpc_peer_is_full(peer) && !peer->server->is_draining) return;
    envelope_t pong = frame_envelope(ENVELOPE_KIND(PONG), 0);
    pong.copy_id = peer->server->copy_id;
    pong.draining = peer->server->is_draining;
    frame_append(rpc_peer_frame(peer), &pong);
}

static void check_peer(void *value, void *context) {
    rpc_peer_t *peer = value;
    if (peer->streams.count == 0) return;
    peer->quiet_checks++;
    if (peer->quiet_checks > QUIET_CHECKS_MAX) {
        rpc_streams_cancel(peer, PROBLEM(KEY_SERVICE_CLIENT_SILENT));
    } else if (peer->quiet_checks > QUIET_CHECKS_TO_PROBE) {
        send_pong(peer, context);
    }
}

static void on_peer_check(void *context) {
    rpc_server_t *server = context;
    hash_map_each(&server->peers, check_peer, NULL);
    if (server->stream_count)
        alarm_set(server->peer_check, loop_until_tick_ms(server->loop, PEER_CHECK_MS));
}

void rpc_server_schedule_peer_check(rpc_server_t *server) {
    alarm_set_within(server->peer_check, PEER_CHECK_MS);
}

static rpc_peer_t *find_or_add_peer(rpc_server_t *server, bytes_t address) {
    rpc_peer_t *peer = hash_map_get(&server->peers, address);
    if (peer) return peer;
    /* A new peer often replaces one that died, so probe the others now. */
    hash_map_each(&server->peers, send_pong, NULL);
    peer = memory_new(sizeof *peer + address.size);
    peer->server = server;
    list_init(&peer->unsent);
    list_init(&peer->pacing);
    for (size_t i = 0; i < RPC_PRIORITY_COUNT; i++) list_init(&peer->turns[i]);
    peer->address_size = address.size;
    memcpy(peer->address, address.data, address.size);
    hash_map_put(&server->peers, address, peer);
    return peer;
}

static void control_stream(rpc_peer_t *peer, const envelope_t *envelope) {
    bytes_t id = {(const uint8_t *)&envelope->id, sizeof envelope->id};
    rpc_stream_t *stream = hash_map_get(&peer->streams, id);
    if (!stream) return;
    if (envelope->kind == ENVELOPE_KIND(CANCEL)) rpc_stream_cancel(stream, STATUS_CANCELED, NULL);
    if (envelope->kind == ENVELOPE_KIND(PAUSE)) rpc_stream_set_paused(stream, true);
    if (envelope->kind == ENVELOPE_KIND(RESUME)) rpc_stream_set_paused(stream, false);
}

int64_t rpc_peer_made_ms(rpc_peer_t *peer, const envelope_t *envelope) {
    /* The loop's own time would be wrong if this process had just been frozen. */
    int64_t now_ms = (int64_t)(uv_hrtime() / 1000000);
    if (envelope->made_ms <= 0 || envelope->made_ms > INT64_MAX / 4) return now_ms;
    /* Two machines' clocks drift apart, though by less than a thousandth. */
    int64_t made_ms =
        envelope->made_ms + peer->clock_offset_ms + (now_ms - peer->clock_read_ms) / 1000;
    if (peer->clock_read_ms && made_ms < now_ms) return made_ms;
    peer->clock_offset_ms = now_ms - envelope->made_ms;
    peer->clock_read_ms = now_ms;
    return now_ms;
}

static void receive_item(rpc_peer_t *peer, arena_t *arena, const envelope_t *envelope,
                         bytes_t body) {
    if (envelope->kind == ENVELOPE_KIND(CALL) || envelope->kind == ENVELOPE_KIND(OPEN)) {
        rpc_call_start(peer, arena, envelope, body);
    } else if (envelope->kind == ENVELOPE_KIND(PING)) {
        peer->returns_marks = envelope->returns_marks;
        rpc_peer_made_ms(peer, envelope);
        send_pong(peer, NULL);
    } else if (envelope->kind == ENVELOPE_KIND(MARK)) {
        rpc_peer_note_mark(peer, envelope->id);
    } else {
        control_stream(peer, envelope);
    }
}

static void receive_frame(void *context, const bytes_t *parts, size_t count) {
    if (count != 2) return;
    rpc_peer_t *peer = find_or_add_peer(context, parts[0]);
    peer->quiet_checks = 0;
    bytes_t frame = parts[1];
    arena_t arena = {0};
    envelope_t *envelope = NULL;
    for (bytes_t body; frame.size; arena_reset(&arena)) {
        arena_reserve(&arena, USUAL_CALL_SIZE);
        if (!frame_next(&frame, &arena, &envelope, &body)) break;
        receive_item(peer, &arena, envelope, body);
    }
    arena_fini(&arena);
}

static status_t listen_on(rpc_server_t *server, const rpc_server_options_t *options,
                          problem_t *problem) {
    server->socket = rpc_socket_new(server->loop, server->zmq, ZMQ_ROUTER, receive_frame, server);
    if (!server->socket) return problem_set(problem, STATUS_UNAVAILABLE, "cannot open a socket");
    bool is_ipv6 = strchr(options->host, ':') != NULL;
    rpc_socket_set(server->socket, ZMQ_ROUTER_MANDATORY, 1);
    rpc_socket_set(server->socket, ZMQ_LINGER, LINGER_MS);
    rpc_socket_set(server->socket, ZMQ_BACKLOG, BACKLOG);
    rpc_socket_set(server->socket, ZMQ_IPV6, is_ipv6);
    if (options->secret) {
        curve_keys_t keys;
        curve_keys_derive(&keys, options->secret);
        if (!curve_secure_server(server->loop, server->zmq, server->socket, &keys,
                                 &server->authenticator)) {
            return problem_set(problem, STATUS_UNIMPLEMENTED, "cannot turn on ZeroMQ's CURVE: %s",
                               zmq_strerror(errno));
        }
    }

    void *handle = rpc_socket_handle(server->socket);
    char endpoint[ENDPOINT_SIZE];
    size_t size = sizeof endpoint;
    snprintf(endpoint, size, is_ipv6 ? "tcp://[%s]:%d" : "tcp://%s:%d", options->host,
             options->port);
    if (zmq_bind(handle, endpoint) != 0 ||
        zmq_getsockopt(handle, ZMQ_LAST_ENDPOINT, endpoint, &size) != 0) {
        return problem_set(problem, STATUS_UNAVAILABLE, "cannot listen on %s: %s", endpoint,
                           zmq_strerror(errno));
    }
    server->port = (int)strtol(strrchr(endpoint, ':') + 1, NULL, 10);
    return STATUS_OK;
}

status_t rpc_server_new(loop_t *loop, const rpc_server_options_t *options, rpc_server_t **server,
                        problem_t *problem) {
    rpc_server_t *made = memory_new(sizeof *made);
    made->loop = loop;
    made->copy_id = string_dup(options->copy_id);
    made->zmq = rpc_context_new();
    made->retry = alarm_new(loop, on_retry, made);
    made->peer_check = alarm_new(loop, on_peer_check, made);
    made->open_streams = metric_gauge("hap_rpc_streams", "Streams that this copy serves.", NULL);
    flush_init(&made->flush, on_flush);
    list_init(&made->unsent_peers);
    list_init(&made->pacing_peers);
    list_init(&made->orphaned_turns);
    list_init(&made->calls);
    list_init(&made->cancelled_streams);
    status_t status = listen_on(made, options, problem);
    if (status != STATUS_OK) rpc_server_destroy(&made);
    *server = made;
    return status;
}

static void free_value(void *value, void *context) {
    (void)context;
    free(value);
}

void rpc_server_destroy(rpc_server_t **server) {
    rpc_server_t *dying = *server;
    if (!dying) return;
    send_frames(dying);
    hash_map_each(&dying->peers, drop_peer, NULL);
    rpc_streams_run_cancel_callbacks(dying);
    rpc_calls_abandon(dying);
    hash_map_fini(&dying->peers);
    hash_map_each(&dying->handlers, free_value, NULL);
    hash_map_fini(&dying->handlers);
    flush_cancel(&dying->flush);
    alarm_destroy(&dying->retry);
    alarm_destroy(&dying->peer_check);
    rpc_socket_destroy(&dying->socket);
    rpc_socket_destroy(&dying->authenticator.socket);
    rpc_context_destroy(&dying->zmq);
    free(dying->copy_id);
    free(dying);
    *server = NULL;
}

int rpc_server_port(const rpc_server_t *server) {
    return server->port;
}

static void drain_peer(void *peer, void *context) {
    send_pong(peer, context);
    rpc_streams_cancel(peer, PROBLEM(KEY_SERVICE_STOPPING));
}

void rpc_server_drain(rpc_server_t *server) {
    server->is_draining = true;
    hash_map_each(&server->peers, drain_peer, NULL);
}

bool rpc_server_is_idle(const rpc_server_t *server) {
    return server->call_count == 0 && list_is_empty(&server->unsent_peers) &&
           list_is_empty(&server->cancelled_streams);
}
