#include "services/gateway/gateway.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "common/base/memory.h"
#include "common/runtime/log.h"
#include "services/gateway/connect.h"
#include "services/gateway/grpc/grpc.h"
#include "services/gateway/grpc/health.h"
#include "services/gateway/session.h"
#include "services/gateway/watch.h"

enum {
    FILES_FOR_OTHER_USES = 256,
    FILES_WANTED = 1 << 20,
    CONNECTIONS_AMPLE = 10000, /* A limit on files that leaves this many is not worth a warning. */
};

static void answer_probe(http_exchange_t *exchange, bool is_well, const char *text) {
    char body[PROBLEM_SIZE + 1];
    snprintf(body, sizeof body, "%s\n", text);
    http_respond(exchange, &(http_response_t){is_well ? 200 : 503, "text/plain; charset=utf-8",
                                              "Cache-Control: no-store\r\n", text_bytes(body)});
}

static void handle(http_exchange_t *exchange, const http_request_t *request, void *context) {
    gateway_t *gateway = context;
    const char *path = request->path;
    bool is_read = strcmp(request->method, "GET") == 0 || strcmp(request->method, "HEAD") == 0;
    problem_t problem;
    if (grpc_is_request(request)) {
        grpc_handle(gateway, exchange, request);
    } else if (strcmp(path, "/ws") == 0) {
        session_accept(gateway, exchange, request);
    } else if (!is_read || strncmp(path, "/hap.", strlen("/hap.")) == 0) {
        connect_handle(gateway, exchange, request);
    } else if (strcmp(path, "/healthz") == 0) {
        answer_probe(exchange, true, "ok");
    } else if (strcmp(path, "/readyz") == 0) {
        bool is_ready = service_is_ready(gateway->service, &problem);
        answer_probe(exchange, is_ready, is_ready ? "ready" : problem.text);
    } else {
        site_serve(&gateway->site, exchange, request);
    }
}

static void report(const http_stats_t *stats, void *context) {
    gateway_t *gateway = context;
    metric_set(gateway->metrics.connections, (double)stats->connections);
    metric_set(gateway->metrics.sockets, (double)stats->sockets);
    metric_set(gateway->metrics.buffered, (double)stats->buffered_size);
    metric_add(gateway->metrics.refused,
               (double)stats->refused - metric_value(gateway->metrics.refused));
    metric_add(gateway->metrics.dropped,
               (double)stats->dropped - metric_value(gateway->metrics.dropped));
}

static void make_metrics(gateway_t *gateway) {
    gateway->metrics.connections =
        metric_gauge("hap_gateway_connections", "Clients' open connections.", NULL);
    gateway->metrics.sockets =
        metric_gauge("hap_gateway_sockets", "Connections that are WebSockets.", NULL);
    gateway->metrics.buffered =
        metric_gauge("hap_gateway_buffered_bytes", "Memory held for slow clients.", NULL);
    gateway->metrics.refused = metric_counter("hap_gateway_refused_connections_total",
                                              "Connections refused at the limit.", NULL);
    gateway->metrics.dropped =
        metric_counter("hap_gateway_dropped_connections_total",
                       "Connections and HTTP/2 streams dropped as slow or silent.", NULL);
    gateway->metrics.watches = metric_gauge("hap_gateway_watches", "Open Watch streams.", NULL);
    gateway->metrics.reopened = metric_counter("hap_gateway_reopened_watches_total",
                                               "Streams opened again after losing a worker.", NULL);
}

/* Raises the limit on open files as far as it goes, and leaves some for links to other services. */
static size_t connections_allowed(const settings_t *settings) {
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    struct rlimit raised = {files.rlim_max < FILES_WANTED ? files.rlim_max : FILES_WANTED,
                            files.rlim_max};
    if (raised.rlim_cur > files.rlim_cur && setrlimit(RLIMIT_NOFILE, &raised) == 0) files = raised;
    size_t room = files.rlim_cur > 2 * (rlim_t)FILES_FOR_OTHER_USES
                      ? files.rlim_cur - FILES_FOR_OTHER_USES
                      : files.rlim_cur / 2;
    if (room >= (size_t)settings->connections_max) return (size_t)settings->connections_max;
    if (room < CONNECTIONS_AMPLE) {
        log_warn("the limit of %zu open files allows only %zu connections; raise it with `ulimit "
                 "-n` or LimitNOFILE, or lower HAP_CONNECTIONS_MAX",
                 (size_t)files.rlim_cur, room);
    }
    return room;
}

static status_t start_serving(gateway_t *gateway, problem_t *problem) {
    const settings_t *settings = gateway->service->settings;
    TRY(access_init(&gateway->access, gateway->service->loop, settings, problem));
    TRY(site_load(&gateway->site, settings, problem));
    http_options_t options = {
        .host = settings->host,
        .port = (uint16_t)settings->port,
        .reuse_port = settings->reuse_port,
        .handle = handle,
        .is_duplex = grpc_is_duplex,
        .report = report,
        .context = gateway,
        .body_size_max = BODY_SIZE_MAX,
        .connections_max = connections_allowed(settings),
        .buffered_size_max = (size_t)settings->buffer_megabytes << 20,
        .slow_client_seconds = (uint32_t)settings->slow_client_seconds,
        .idle_seconds = (uint32_t)settings->idle_seconds,
        .keepalive_seconds = (uint32_t)settings->keepalive_seconds,
    };
    TRY(http_server_new(gateway->service->loop, &options, &gateway->server, problem));
    log_info("taking up to %zu connections on %s, port %u", options.connections_max, settings->host,
             http_server_port(gateway->server));
    return STATUS_OK;
}

status_t gateway_start(service_t *service, void **state, problem_t *problem) {
    gateway_t *gateway = memory_new(sizeof *gateway);
    gateway->service = service;
    list_init(&gateway->sessions);
    list_init(&gateway->watches);
    list_init(&gateway->reopening);
    gateway->reopen_alarm = alarm_new(service->loop, watches_reopen, gateway);
    list_init(&gateway->standard_calls);
    list_init(&gateway->health_watches);
    gateway->health_alarm = alarm_new(service->loop, health_poll, gateway);
    gateway->shared_json = json_cache_new(service->loop);
    methods_init(&gateway->methods);
    make_metrics(gateway);
    status_t status = start_serving(gateway, problem);
    if (status != STATUS_OK) {
        gateway_stop(gateway);
        return status;
    }
    *state = gateway;
    return STATUS_OK;
}

void gateway_drain(void *state) {
    gateway_t *gateway = state;
    http_server_drain(gateway->server);
    watches_drain(gateway);
    standard_drain(gateway);
    sessions_drain(gateway);
}

bool gateway_is_idle(void *state) {
    const gateway_t *gateway = state;
    return http_server_stats(gateway->server)->connections == 0;
}

void gateway_stop(void *state) {
    gateway_t *gateway = state;
    http_server_destroy(&gateway->server);
    alarm_destroy(&gateway->reopen_alarm);
    alarm_destroy(&gateway->health_alarm);
    json_cache_destroy(&gateway->shared_json);
    methods_fini(&gateway->methods);
    access_fini(&gateway->access);
    site_fini(&gateway->site);
    arena_fini(&gateway->arena);
    buffer_fini(&gateway->request);
    buffer_fini(&gateway->reply);
    free(gateway);
}
