/* The listener, and the limits that concern all connections together. */
#include "common/http/server.h"

#include <netinet/tcp.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/refusal.h"
#include "common/http/connection.h"

enum {
    BACKLOG = 4096,
    REFUSALS_MAX = 32,    /* Connections over the limit that may be getting their 429 at once. */
    SWEEP_STEP_MS = 1000, /* Expiries are rounded up to this, to share wake-ups. */
    EVICTABLE_AFTER_MS = 1000,
    KERNEL_UNSENT_MAX = 128 * 1024,
    UNACKNOWLEDGED_MAX_MS = 60 * 1000,
};

static http_connection_t *first_in(const http_server_t *server, queue_t queue) {
    const list_t *head = &server->queues[queue];
    return list_is_empty(head) ? NULL : CONTAINER_OF(head->next, http_connection_t, link);
}

static int64_t time_left_ms(const http_connection_t *connection) {
    const http_options_t *options = &connection->server->options;
    uint32_t seconds = connection->queue == QUEUE_SLOW   ? options->slow_client_seconds
                       : connection->queue == QUEUE_IDLE ? options->idle_seconds
                                                         : options->keepalive_seconds;
    return connection->queued_ms + (int64_t)seconds * 1000 - loop_now_ms(connection->server->loop);
}

static void plan_sweep(const http_connection_t *first) {
    int64_t left_ms = time_left_ms(first);
    alarm_set_within(first->server->sweep, left_ms > SWEEP_STEP_MS ? left_ms : SWEEP_STEP_MS);
}

void server_enqueue(http_connection_t *connection, queue_t queue) {
    http_server_t *server = connection->server;
    bool was_empty = list_is_empty(&server->queues[queue]);
    connection->queue = (uint8_t)queue;
    connection->queued_ms = loop_now_ms(server->loop);
    list_append(&server->queues[queue], &connection->link);
    if (was_empty) plan_sweep(connection);
}

static void expire(http_connection_t *connection) {
    if (connection->queue == QUEUE_QUIET) {
        server_enqueue(connection, QUEUE_QUIET);
        if (connection->events && connection->events->idle) {
            connection->events->idle(connection->owner);
        }
    } else if (connection_took_output(connection)) {
        server_enqueue(connection, QUEUE_SLOW);
    } else if (!connection->write && (connection->reader || connection->state == STATE_SOCKET)) {
        connection->server->stats.dropped++;
        server_enqueue(connection, QUEUE_SLOW);
        if (connection->is_socket) {
            upgrade_refuse(connection, WEBSOCKET_POLICY,
                           "A valid token, or the rest of a message, did not come in time.");
        } else {
            http_reader_destroy(&connection->reader);
            exchange_refuse(connection, 408, STATUS_DEADLINE_EXCEEDED, NULL,
                            PROBLEM(KEY_HTTP_TOO_SLOW));
        }
    } else {
        connection->server->stats.dropped +=
            connection->queue == QUEUE_SLOW && connection->state != STATE_LINGERING;
        connection_drop(connection);
    }
}

static void sweep(void *context) {
    for (queue_t queue = 0; queue < QUEUE_COUNT; queue++) {
        http_connection_t *first;
        while ((first = first_in(context, queue)) && time_left_ms(first) <= 0) expire(first);
        if (first) plan_sweep(first);
    }
}

static void report(flush_t *flush) {
    const http_server_t *server = CONTAINER_OF(flush, http_server_t, report);
    server->options.report(&server->stats, server->options.context);
}

void server_report(http_server_t *server) {
    if (server->options.report) flush_request(server->loop, &server->report);
}

/* Drops connections until the buffers are within their limit. Only slow clients hold memory between
 * iterations, and those that have held it longest go first. */
void server_shed_memory(http_server_t *server) {
    LIST_EACH(link, &server->queues[QUEUE_SLOW]) {
        if (server->stats.buffered_size <= server->options.buffered_size_max) return;
        http_connection_t *connection = CONTAINER_OF(link, http_connection_t, link);
        if (connection->held_size == 0) continue;
        server->stats.dropped++;
        connection_drop(connection);
    }
}

/* Drops the oldest slow or idle connection, so that those cannot keep new clients out. */
static void make_room(http_server_t *server) {
    for (queue_t queue = QUEUE_SLOW; queue <= QUEUE_IDLE; queue++) {
        http_connection_t *first = first_in(server, queue);
        if (first && loop_now_ms(server->loop) - first->queued_ms >= EVICTABLE_AFTER_MS) {
            server->stats.dropped++;
            connection_drop(first);
            return;
        }
    }
}

static void on_connection(uv_stream_t *listener, int error) {
    http_server_t *server = listener->data;
    if (error) return;
    size_t limit = server->options.connections_max;
    if (server->stats.connections >= limit) make_room(server);
    http_connection_t *connection = connection_accept(server);
    if (!connection || server->stats.connections <= limit) return;
    server->stats.refused++;
    if (server->stats.connections > limit + REFUSALS_MAX) {
        connection_drop(connection);
        return;
    }
    exchange_refuse(connection, 429, STATUS_RESOURCE_EXHAUSTED, "Retry-After: 1\r\n",
                    PROBLEM(KEY_HTTP_TOO_MANY_CONNECTIONS));
}

static int set_option(int socket_fd, int level, int name, int value) {
    return setsockopt(socket_fd, level, name, &value, sizeof value) == 0 ? 0 : -errno;
}

static int start_listening(http_server_t *server, struct sockaddr_in6 *address) {
    int socket_fd = socket(address->sin6_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (socket_fd < 0) return -errno;
    int error = uv_tcp_open(&server->listener, socket_fd);

    /* Accepted sockets inherit these. The last two bound what the kernel keeps for a client that
     * does not read, or is gone; a kernel without them only keeps more. */
    set_option(socket_fd, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(socket_fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, KERNEL_UNSENT_MAX);
    set_option(socket_fd, IPPROTO_TCP, TCP_USER_TIMEOUT, UNACKNOWLEDGED_MAX_MS);
    if (!error && server->options.reuse_port) {
        error = set_option(socket_fd, SOL_SOCKET, SO_REUSEPORT, 1);
    }
    if (!error) error = uv_tcp_bind(&server->listener, (struct sockaddr *)address, 0);
    if (!error) error = uv_listen((uv_stream_t *)&server->listener, BACKLOG, on_connection);
    int size = sizeof *address;
    if (!error) error = uv_tcp_getsockname(&server->listener, (struct sockaddr *)address, &size);
    server->port = ntohs(address->sin6_port); /* At the same place in an IPv4 address. */
    return error;
}

static void apply_defaults(http_options_t *options) {
    if (!options->body_size_max) options->body_size_max = 64 << 10;
    if (!options->connections_max) options->connections_max = 100;
    if (!options->buffered_size_max) options->buffered_size_max = 64 << 20;
    if (!options->slow_client_seconds) options->slow_client_seconds = 10;
    if (!options->idle_seconds) options->idle_seconds = 75;
    if (!options->keepalive_seconds) options->keepalive_seconds = 25;
}

status_t http_server_new(loop_t *loop, const http_options_t *options, http_server_t **server,
                         problem_t *problem) {
    struct sockaddr_in6 address = {0};
    if (uv_ip4_addr(options->host, options->port, (struct sockaddr_in *)&address) != 0 &&
        uv_ip6_addr(options->host, options->port, &address) != 0) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "\"%s\" is no IPv4 or IPv6 address.",
                           options->host);
    }
    http_server_t *made = memory_new(sizeof *made);
    made->loop = loop;
    made->options = *options;
    apply_defaults(&made->options);
    for (queue_t queue = 0; queue < QUEUE_COUNT; queue++) list_init(&made->queues[queue]);
    list_init(&made->dead);
    flush_init(&made->report, report);
    made->sweep = alarm_new(loop, sweep, made);
    uv_tcp_init(&loop->uv, &made->listener);
    made->listener.data = made;
    made->handles = 1;
    int error = start_listening(made, &address);
    if (error) {
        http_server_destroy(&made);
        return problem_set(problem, STATUS_UNAVAILABLE, "Cannot listen on %s, port %u: %s.",
                           options->host, options->port, uv_strerror(error));
    }
    *server = made;
    return STATUS_OK;
}

void server_handle_closed(http_server_t *server) {
    if (--server->handles == 0 && server->is_destroyed) free(server);
}

static void on_listener_closed(uv_handle_t *listener) {
    server_handle_closed(listener->data);
}

void http_server_drain(http_server_t *server) {
    if (server->is_draining) return;
    server->is_draining = true;
    uv_close((uv_handle_t *)&server->listener, on_listener_closed);
    for (queue_t queue = 0; queue < QUEUE_COUNT; queue++) {
        LIST_EACH(link, &server->queues[queue]) {
            flush_request(server->loop, &CONTAINER_OF(link, http_connection_t, link)->flush);
        }
    }
}

void http_server_destroy(http_server_t **server) {
    http_server_t *ending = *server;
    if (!ending) return;
    *server = NULL;
    http_server_drain(ending);
    for (queue_t queue = 0; queue < QUEUE_COUNT; queue++) {
        for (http_connection_t *first; (first = first_in(ending, queue));) connection_drop(first);
    }
    LIST_EACH(link, &ending->dead) {
        connection_notify_closed(CONTAINER_OF(link, http_connection_t, link));
    }
    alarm_destroy(&ending->sweep);
    flush_cancel(&ending->report);
    ending->is_destroyed = true;
    if (ending->handles == 0) free(ending);
}

uint16_t http_server_port(const http_server_t *server) {
    return server->port;
}

const http_stats_t *http_server_stats(const http_server_t *server) {
    return &server->stats;
}
