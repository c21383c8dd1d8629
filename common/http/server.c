/* The listener, and the limits that concern all connections together. */
#include "common/http/server.h"

#include <netinet/tcp.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/refusal.h"
#include "common/http/http2.h"

enum {
    BACKLOG = 4096,
    REFUSALS_MAX = 32,    /* Connections over the limit that may be getting their 429 at once. */
    SWEEP_STEP_MS = 1000, /* Expiries are rounded up to this, to share wake-ups. */
    EVICTABLE_AFTER_MS = 1000,
    KERNEL_UNSENT_MAX = 128 * 1024,
    UNACKNOWLEDGED_MAX_MS = 60 * 1000,
};

static http_exchange_t *first_in(const http_server_t *server, queue_t queue) {
    const list_t *head = &server->queues[queue];
    return list_is_empty(head) ? NULL : CONTAINER_OF(head->next, http_exchange_t, link);
}

static int64_t time_left_ms(const http_server_t *server, const http_exchange_t *exchange) {
    const http_options_t *options = &server->options;
    uint32_t seconds = exchange->queue == QUEUE_SLOW   ? options->slow_client_seconds
                       : exchange->queue == QUEUE_IDLE ? options->idle_seconds
                                                       : options->keepalive_seconds;
    return exchange->queued_ms + (int64_t)seconds * 1000 - loop_now_ms(server->loop);
}

static void plan_sweep(http_server_t *server, const http_exchange_t *first) {
    int64_t left_ms = time_left_ms(server, first);
    alarm_set_within(server->sweep, left_ms > SWEEP_STEP_MS ? left_ms : SWEEP_STEP_MS);
}

void server_enqueue(http_server_t *server, http_exchange_t *exchange, queue_t queue) {
    bool was_empty = list_is_empty(&server->queues[queue]);
    exchange->queue = (uint8_t)queue;
    exchange->queued_ms = loop_now_ms(server->loop);
    list_append(&server->queues[queue], &exchange->link);
    if (was_empty) plan_sweep(server, exchange);
}

static void drop(http_exchange_t *exchange) {
    if (exchange->is_http2_stream) {
        http2_stream_drop(http2_stream_of(exchange));
    } else {
        connection_drop(connection_of(exchange));
    }
}

static void expire_connection(http_connection_t *connection) {
    http_server_t *server = connection->server;
    http_exchange_t *exchange = &connection->exchange;
    if (connection_took_output(connection)) {
        server_enqueue(server, exchange, QUEUE_SLOW);
    } else if (connection->state == STATE_HTTP2 && exchange->queue == QUEUE_IDLE) {
        server_enqueue(server, exchange, QUEUE_IDLE);
        http2_go_away(connection);
    } else if (!connection->write && (connection->reader || connection->state == STATE_SOCKET)) {
        server->stats.dropped++;
        server_enqueue(server, exchange, QUEUE_SLOW);
        if (connection->is_socket) {
            upgrade_refuse(connection, WEBSOCKET_POLICY,
                           "A valid token, or the rest of a message, did not come in time.");
        } else {
            http_reader_destroy(&connection->reader);
            exchange_refuse_slow(exchange);
        }
    } else {
        server->stats.dropped +=
            exchange->queue == QUEUE_SLOW && connection->state != STATE_LINGERING;
        connection_drop(connection);
    }
}

static void expire(http_server_t *server, http_exchange_t *exchange) {
    if (exchange->queue == QUEUE_QUIET) {
        server_enqueue(server, exchange, QUEUE_QUIET);
        if (exchange->events && exchange->events->idle) exchange->events->idle(exchange->owner);
    } else if (exchange->is_http2_stream) {
        http2_stream_expire(http2_stream_of(exchange));
    } else {
        expire_connection(connection_of(exchange));
    }
}

static void sweep(void *context) {
    http_server_t *server = context;
    for (queue_t queue = 0; queue < QUEUE_COUNT; queue++) {
        http_exchange_t *first;
        while ((first = first_in(server, queue)) && time_left_ms(server, first) <= 0) {
            expire(server, first);
        }
        if (first) plan_sweep(server, first);
    }
}

static void report(flush_t *flush) {
    const http_server_t *server = CONTAINER_OF(flush, http_server_t, report);
    server->options.report(&server->stats, server->options.context);
}

void server_report(http_server_t *server) {
    if (server->options.report) flush_request(server->loop, &server->report);
}

void server_count_held(http_server_t *server, http_exchange_t *exchange, size_t size) {
    if (size == exchange->held_size) return;
    assert(size <= UINT32_MAX);
    server->stats.buffered_size += size - exchange->held_size;
    exchange->held_size = (uint32_t)size;
    server_report(server);
}

/* Drops exchanges until the buffers are within their limit. Only slow clients hold memory between
 * iterations, and those that have held it longest go first. */
void server_shed_memory(http_server_t *server) {
    LIST_EACH(link, &server->queues[QUEUE_SLOW]) {
        if (server->stats.buffered_size <= server->options.buffered_size_max) return;
        http_exchange_t *exchange = CONTAINER_OF(link, http_exchange_t, link);
        if (exchange->held_size == 0) continue;
        server->stats.dropped++;
        drop(exchange);
    }
}

/* Drops the oldest slow or idle connection, so that those cannot keep new clients out. Slow HTTP/2
 * streams that are older go too, or each new client would have to look past them again. */
static void make_room(http_server_t *server) {
    for (queue_t queue = QUEUE_SLOW; queue <= QUEUE_IDLE; queue++) {
        for (http_exchange_t *first; (first = first_in(server, queue));) {
            if (loop_now_ms(server->loop) - first->queued_ms < EVICTABLE_AFTER_MS) break;
            bool is_connection = !first->is_http2_stream;
            server->stats.dropped++;
            drop(first);
            if (is_connection) return;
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
    exchange_refuse(&connection->exchange, 429, STATUS_RESOURCE_EXHAUSTED, "Retry-After: 1\r\n",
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
            const http_exchange_t *exchange = CONTAINER_OF(link, http_exchange_t, link);
            if (exchange->is_http2_stream) continue;
            http_connection_t *connection = connection_of(exchange);
            if (connection->state == STATE_HTTP2) http2_go_away(connection);
            flush_request(server->loop, &connection->flush);
        }
    }
}

void http_server_destroy(http_server_t **server) {
    http_server_t *ending = *server;
    if (!ending) return;
    *server = NULL;
    http_server_drain(ending);
    for (queue_t queue = 0; queue < QUEUE_COUNT; queue++) {
        for (http_exchange_t *first; (first = first_in(ending, queue));) drop(first);
    }
    LIST_EACH(link, &ending->dead) {
        exchange_notify_closed(CONTAINER_OF(link, http_exchange_t, link));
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
