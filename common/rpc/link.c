#include "common/rpc/link.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zmq.h>

#include "common/base/memory.h"
#include "common/runtime/log.h"

enum {
    QUIET_PROBES_TO_PING = 2,
    QUIET_PROBES_TO_SILENCE = 6,
    QUIET_PROBES_TO_RECONNECT = 24, /* A cut cable leaves a connection that looks open. */
    RECONNECT_STEP_MS = 50,
    RECONNECT_MS_MAX = 500,
    NEVER_MS = 24 * 3600 * 1000, /* With -1, ZeroMQ would drop unread answers as well. */
    CONNECT_TIMEOUT_MS = 2000,
    REOPEN_MS = 1000,
    ENDPOINT_SIZE = 200,
    FULL_BATCH_SIZE = 16 * 1024, /* About 80 orders, which gain nothing by waiting for more. */
};

static const char CURVE_SCHEME[] = "curve://";
static const char PLAIN_SCHEME[] = "tcp://";

static void set_state(rpc_link_t *link, link_state_t state) {
    if (link->state == state) return;
    bool was_serving = link->state == LINK_UP || link->state == LINK_SILENT;
    const char *name = service_kind_name(link->kind);
    if (state == LINK_SILENT) log_warn("%s %s has stopped answering", name, link->copy_id);
    if (state == LINK_DOWN && was_serving) log_warn("lost %s %s", name, link->copy_id);
    if (state == LINK_UP) log_debug("%s %s answers at %s", name, link->copy_id, link->address);
    if (state == LINK_UP) link->reconnect_ms = 0;
    if (state == LINK_DOWN) buffer_fini(&link->frame);
    link->state = state;
    link->owner->changed(link);
}

buffer_t *rpc_link_frame(rpc_link_t *link) {
    flush_request(link->owner->loop, &link->flush);
    return &link->frame;
}

buffer_t *rpc_link_frame_within(rpc_link_t *link, int64_t wait_ms) {
    if (link->frame.size >= FULL_BATCH_SIZE) return rpc_link_frame(link);
    metric_add(link->owner->calls_held, 1);
    alarm_set_within(link->retry, wait_ms);
    return &link->frame;
}

static void send_frame(flush_t *flush) {
    rpc_link_t *link = CONTAINER_OF(flush, rpc_link_t, flush);
    if (link->state == LINK_DOWN) link->frame.size = 0;
    if (link->frame.size == 0) return;
    link->probes_since_send = 0;
    if (rpc_socket_send_frame(link->socket, (bytes_t){0}, &link->frame) != STATUS_OK) {
        alarm_set_within(link->retry, RPC_SOCKET_RETRY_MS);
    }
}

static void ping(rpc_link_t *link) {
    envelope_t envelope = frame_envelope(ENVELOPE_KIND(PING), 0);
    envelope.returns_marks = true;
    envelope.made_ms = loop_now_ms(link->owner->loop);
    frame_append(rpc_link_frame(link), &envelope);
}

static void receive_item(rpc_link_t *link, const envelope_t *envelope, bytes_t body) {
    bool is_pong = envelope->kind == ENVELOPE_KIND(PONG);
    if (link->state == LINK_HANDSHAKE) {
        if (!is_pong || strcmp(envelope->copy_id, link->copy_id) != 0) return;
        set_state(link, LINK_UP);
    }
    if (link->state == LINK_SILENT) set_state(link, LINK_UP);
    if (link->state == LINK_UP && envelope->draining) set_state(link, LINK_DRAINING);
    if (envelope->kind == ENVELOPE_KIND(MARK))
        frame_append(rpc_link_frame(link), envelope);
    else if (!is_pong)
        link->owner->received(link, envelope, body);
}

static void receive_frame(void *context, const bytes_t *parts, size_t count) {
    rpc_link_t *link = context;
    if (count != 1 || link->state == LINK_DOWN) return;
    link->quiet_probes = 0;
    bytes_t frame = parts[0];
    arena_t *scratch = &link->owner->scratch;
    envelope_t *envelope = NULL;
    for (bytes_t body; frame_next(&frame, scratch, &envelope, &body); arena_reset(scratch)) {
        if (!frame_restore(parts[0], scratch, envelope, &body)) break;
        receive_item(link, envelope, body);
    }
    arena_reset(scratch);
}

static void close_sockets(rpc_link_t *link) {
    /* ZeroMQ's thread would block on a monitor that nobody reads. */
    if (link->socket) zmq_socket_monitor(rpc_socket_handle(link->socket), NULL, 0);
    rpc_socket_destroy(&link->monitor);
    rpc_socket_destroy(&link->socket);
}

/* A socket serves one connection, so that nothing queued for it reaches whoever has the address
 * next. ZMQ_IMMEDIATE is no substitute: it also drops answers that have arrived but are unread. */
static void reconnect(rpc_link_t *link) {
    metric_add(link->owner->disconnects, 1);
    close_sockets(link);
    set_state(link, LINK_DOWN);
    if (link->reconnect_ms < RECONNECT_MS_MAX) link->reconnect_ms += RECONNECT_STEP_MS;
    alarm_set(link->retry, link->reconnect_ms);
}

static void receive_event(void *context, const bytes_t *parts, size_t count) {
    rpc_link_t *link = context;
    uint16_t event = 0;
    if (count != 2 || parts[0].size < sizeof event) return;
    memcpy(&event, parts[0].data, sizeof event);
    if (event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED) {
        link->quiet_probes = 0;
        set_state(link, LINK_HANDSHAKE);
        ping(link);
        return;
    }
    /* The answers that a stopping copy sent last may not have been read yet. */
    rpc_socket_receive_now(link->socket);
    reconnect(link);
}

static bool connect_sockets(rpc_link_t *link) {
    rpc_link_owner_t *owner = link->owner;
    link->socket = rpc_socket_new(owner->loop, owner->zmq, ZMQ_DEALER, receive_frame, link);
    link->monitor = rpc_socket_new(owner->loop, owner->zmq, ZMQ_PAIR, receive_event, link);
    if (!link->socket || !link->monitor) return false;
    rpc_socket_set(link->socket, ZMQ_RECONNECT_IVL, NEVER_MS);
    rpc_socket_set(link->socket, ZMQ_CONNECT_TIMEOUT, CONNECT_TIMEOUT_MS);
    rpc_socket_set(link->socket, ZMQ_IPV6, strchr(link->address, '[') != NULL);
    rpc_socket_set(link->monitor, ZMQ_RCVHWM, 0);

    /* A closed monitor's name stays taken for a moment, so none is used twice. */
    char endpoint[ENDPOINT_SIZE];
    snprintf(endpoint, sizeof endpoint, "inproc://monitor-%zu", ++owner->monitor_count);
    void *handle = rpc_socket_handle(link->socket);
    int events = ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_DISCONNECTED | ZMQ_EVENT_CONNECT_RETRIED;
    if (zmq_socket_monitor(handle, endpoint, events) != 0) return false;
    if (zmq_connect(rpc_socket_handle(link->monitor), endpoint) != 0) return false;

    bool is_curve = strncmp(link->address, CURVE_SCHEME, strlen(CURVE_SCHEME)) == 0;
    errno = EPROTONOSUPPORT;
    if (!is_curve && strncmp(link->address, PLAIN_SCHEME, strlen(PLAIN_SCHEME)) != 0) return false;
    if (is_curve && !curve_secure_client(link->socket, &owner->keys)) return false;
    snprintf(endpoint, sizeof endpoint, "tcp%s", strchr(link->address, ':'));
    return zmq_connect(handle, endpoint) == 0;
}

static void open_sockets(rpc_link_t *link) {
    if (connect_sockets(link)) return;
    log_error("cannot connect to %s at %s: %s", service_kind_name(link->kind), link->address,
              zmq_strerror(errno));
    close_sockets(link);
    alarm_set(link->retry, REOPEN_MS);
}

static void on_retry(void *context) {
    rpc_link_t *link = context;
    if (link->socket) {
        send_frame(&link->flush);
    } else {
        open_sockets(link);
    }
}

rpc_link_t *rpc_link_new(rpc_link_owner_t *owner, const rpc_copy_t *copy) {
    rpc_link_t *link = memory_new(sizeof *link);
    link->owner = owner;
    link->kind = copy->kind;
    link->copy_id = string_dup(copy->id);
    link->address = string_dup(copy->address);
    link->retry = alarm_new(owner->loop, on_retry, link);
    flush_init(&link->flush, send_frame);
    list_init(&link->in_client);
    list_init(&link->calls);
    list_init(&link->streams);
    open_sockets(link);
    return link;
}

void rpc_link_destroy(rpc_link_t **link) {
    rpc_link_t *dying = *link;
    if (!dying) return;
    close_sockets(dying);
    list_remove(&dying->in_client);
    flush_cancel(&dying->flush);
    alarm_destroy(&dying->retry);
    buffer_fini(&dying->frame);
    free(dying->copy_id);
    free(dying->address);
    free(dying);
    *link = NULL;
}

bool rpc_link_probe(rpc_link_t *link) {
    /* A copy that has dropped out of the registry may be dead, so it is probed even when idle. */
    bool has_work =
        !list_is_empty(&link->calls) || !list_is_empty(&link->streams) || !link->is_listed;
    /* Once a copy has been quiet, probing goes on until it answers, even if its calls time out. */
    if (link->state == LINK_DOWN || (!has_work && link->quiet_probes == 0)) return false;
    link->quiet_probes++;
    /* A server ends the streams of a client that says nothing, however much it is being sent. */
    bool needs_keepalive =
        !list_is_empty(&link->streams) && ++link->probes_since_send > QUIET_PROBES_TO_PING;
    if (link->quiet_probes == QUIET_PROBES_TO_PING || needs_keepalive) ping(link);
    if (link->quiet_probes == QUIET_PROBES_TO_SILENCE) {
        if (link->state == LINK_UP) set_state(link, LINK_SILENT);
        if (link->state == LINK_DRAINING) link->quiet_probes = QUIET_PROBES_TO_RECONNECT;
    }
    if (link->quiet_probes >= QUIET_PROBES_TO_RECONNECT) reconnect(link);
    return true;
}
