#include "common/service/admin_port.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "common/base/hash_map.h"
#include "common/base/memory.h"
#include "common/runtime/metrics.h"
#include "common/runtime/png.h"
#include "common/store/store.h"

static void respond(http_exchange_t *exchange, unsigned status, const char *text) {
    char line[PROBLEM_SIZE + 1];
    snprintf(line, sizeof line, "%s\n", text);
    http_respond(exchange,
                 &(http_response_t){status, "text/plain; charset=utf-8", .body = text_bytes(line)});
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void sample_redis(const redis_t *redis) {
    redis_primary_t primaries[REDIS_NODES_MAX];
    size_t down = 0;
    bool is_refusing_writes = false;
    for (size_t i = redis_primaries(redis, primaries); i-- > 0;) {
        down += primaries[i].reason != NULL;
        is_refusing_writes |= primaries[i].is_refusing_writes;
    }
    metric_set(metric_gauge("hap_redis_connected", "1 while this copy reaches Redis.", NULL),
               redis_is_ready(redis));
    metric_set(
        metric_gauge("hap_redis_primaries_down", "Primaries that this copy cannot use.", NULL),
        (double)down);
    metric_set(metric_gauge("hap_redis_refusing_writes", "1 while a primary refuses writes.", NULL),
               is_refusing_writes);
}

/* Sets the metrics that are cheaper to read at each scrape than to keep up to date. */
static void sample_metrics(const service_t *service) {
    metric_set(metric_gauge("hap_ready", "1 while /readyz answers 200.", NULL),
               service_is_ready(service, NULL));
    sample_redis(store_redis(service->store));
    for (service_kind_t kind = SERVICE_LOBBY; kind < SERVICE_COUNT; kind++) {
        char labels[32];
        snprintf(labels, sizeof labels, "of=\"%s\"", service_kind_name(kind));
        metric_set(metric_gauge("hap_live_copies", "Copies that answer this one.", labels),
                   (double)rpc_client_live_count(service->client, kind));
    }
    if (service->kind == SERVICE_GATEWAY || service->kind == SERVICE_TIMER) {
        metric_set(metric_gauge("hap_png_installed", "1 while this copy can draw PNGs.", NULL),
                   png_is_installed());
    }

    struct rusage usage;
    size_t resident = 0;
    getrusage(RUSAGE_SELF, &usage);
    uv_resident_set_memory(&resident);
    metric_t *cpu = metric_counter("process_cpu_seconds_total", "User and system time.", NULL);
    metric_add(cpu, seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime) - metric_value(cpu));
    metric_set(metric_gauge("process_resident_memory_bytes", "Memory in use.", NULL),
               (double)resident);
}

struct admin_scrape {
    http_exchange_t *exchange; /* NULL once it has closed. */
};

static admin_collect_fn *collector;

void admin_port_collect(admin_collect_fn *collect) {
    collector = collect;
}

static void respond_metrics(http_exchange_t *exchange, bytes_t more) {
    buffer_t text = {0};
    metrics_render(&text);
    buffer_append(&text, more.data, more.size);
    http_respond(exchange, &(http_response_t){200, "text/plain; version=0.0.4; charset=utf-8",
                                              .body = buffer_bytes(&text)});
    buffer_fini(&text);
}

void admin_scrape_finish(admin_scrape_t *scrape, bytes_t more) {
    if (scrape->exchange) respond_metrics(scrape->exchange, more);
    free(scrape);
}

static void on_scrape_closed(void *owner) {
    admin_scrape_t *scrape = owner;
    scrape->exchange = NULL;
}

static void start_scrape(const service_t *service, http_exchange_t *exchange) {
    static const http_events_t events = {.closed = on_scrape_closed};
    sample_metrics(service);
    if (!collector) {
        respond_metrics(exchange, (bytes_t){0});
        return;
    }
    admin_scrape_t *scrape = memory_dup(&(admin_scrape_t){exchange}, sizeof *scrape);
    http_hold(exchange, &events, scrape);
    collector(service, scrape);
}

static void serve(http_exchange_t *exchange, const http_request_t *request, void *context) {
    const service_t *service = context;
    if (strcmp(request->path, "/healthz") == 0) {
        respond(exchange, 200, "alive");
    } else if (strcmp(request->path, "/readyz") == 0) {
        problem_t problem;
        bool is_ready = service_is_ready(service, &problem);
        respond(exchange, is_ready ? 200 : 503, is_ready ? "ready" : problem.text);
    } else if (strcmp(request->path, "/metrics") == 0) {
        start_scrape(service, exchange);
    } else {
        respond(exchange, 404, "This port serves /healthz, /readyz and /metrics.");
    }
}

status_t admin_port_open(service_t *service, http_server_t **server, problem_t *problem) {
    metric_set(metric_gauge("hap_build_info", "Always 1.", "version=\"" HAP_VERSION "\""), 1);
    http_options_t options = {.host = service->settings->admin_host,
                              .port = (uint16_t)service->settings->admin_port,
                              .handle = serve,
                              .context = service};
    return http_server_new(service->loop, &options, server, problem);
}
