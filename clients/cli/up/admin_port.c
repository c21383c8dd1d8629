#include "clients/cli/up/admin_port.h"

#include <stdlib.h>

#include "clients/cli/up/exchange.h"
#include "clients/cli/up/merged_metrics.h"
#include "common/base/memory.h"
#include "common/http/server.h"

/* Each request that is being answered holds a connection to every copy. */
enum { ANSWER_MS = 2000, REQUESTS_MAX = 8 };

/* What exchange_start() sends to a service's admin port. */
#define CHILD_REQUEST(path) "GET " path " HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\r\n"

struct up_admin_port {
    const supervisor_t *supervisor;
    http_server_t *server;
    size_t request_count;
};

/* One request, which is passed on to every copy. */
typedef struct {
    up_admin_port_t *port;
    http_exchange_t *exchange; /* NULL once the client has gone. */
    bool is_for_metrics;
    size_t answers_left;
    merged_metrics_t metrics;
    buffer_t reasons; /* A line for each copy that is not ready. */
    arena_t arena;
} request_t;

typedef struct {
    request_t *request;
    const child_t *child;
} question_t;

static void respond(http_exchange_t *exchange, unsigned status, const char *text) {
    http_respond(exchange,
                 &(http_response_t){status, "text/plain; charset=utf-8", .body = text_bytes(text)});
}

static void finish(request_t *request) {
    buffer_t page = {0};
    merged_metrics_take(&request->metrics, &page);
    bool is_ready = request->reasons.size == 0;
    if (request->exchange && request->is_for_metrics) {
        http_respond(request->exchange,
                     &(http_response_t){200, "text/plain; version=0.0.4; charset=utf-8",
                                        .body = buffer_bytes(&page)});
    } else if (request->exchange) {
        respond(request->exchange, is_ready ? 200 : 503,
                is_ready ? "ready\n" : buffer_text(&request->reasons));
    }
    request->port->request_count--;
    buffer_fini(&page);
    buffer_fini(&request->reasons);
    arena_fini(&request->arena);
    free(request);
}

static void on_answer(void *context, const char *reply) {
    const question_t *question = context;
    request_t *request = question->request;
    const child_t *child = question->child;
    const char *body = strstr(reply, "\r\n\r\n");
    bool is_ok = body && strncmp(reply, "HTTP/1.1 200", strlen("HTTP/1.1 200")) == 0;
    body = body ? body + strlen("\r\n\r\n") : "it does not answer\n";
    if (request->is_for_metrics) {
        const char *labels = arena_printf(&request->arena, "service=\"%s\",copy=\"%s\"",
                                          child->service, child->name);
        /* A copy that does not answer is not ready, so that alerts on hap_ready cover it. */
        merged_metrics_add(&request->metrics,
                           is_ok ? body
                                 : "# HELP hap_ready 1 while /readyz answers 200.\n"
                                   "# TYPE hap_ready gauge\nhap_ready 0\n",
                           labels);
    } else if (!is_ok) {
        buffer_printf(&request->reasons, "%s: %s", child->name, body);
    }
    if (--request->answers_left == 0) finish(request);
}

static void on_client_gone(void *request) {
    ((request_t *)request)->exchange = NULL;
}

static void ask_copies(up_admin_port_t *port, http_exchange_t *exchange, bool is_for_metrics) {
    static const http_events_t events = {.closed = on_client_gone};
    const supervisor_t *supervisor = port->supervisor;
    request_t *request = memory_new(sizeof *request);
    *request = (request_t){port, exchange, is_for_metrics};
    port->request_count++;
    http_hold(exchange, &events, request);
    for (size_t i = 0; i < supervisor->count; i++) {
        question_t question = {request, supervisor->children[i]};
        if (!question.child->service) continue;
        request->answers_left++;
        exchange_start(supervisor->loop, &question.child->address,
                       is_for_metrics ? CHILD_REQUEST("/metrics") : CHILD_REQUEST("/readyz"),
                       ANSWER_MS, on_answer,
                       arena_copy(&request->arena, &question, sizeof question));
    }
    if (request->answers_left > 0) return;
    buffer_append_text(&request->reasons, "the services wait for Redis to start\n");
    finish(request);
}

static void serve(http_exchange_t *exchange, const http_request_t *request, void *context) {
    up_admin_port_t *port = context;
    bool is_for_metrics = strcmp(request->path, "/metrics") == 0;
    if (strcmp(request->path, "/healthz") == 0) {
        respond(exchange, 200, "alive\n");
    } else if (!is_for_metrics && strcmp(request->path, "/readyz") != 0) {
        respond(exchange, 404, "This port serves /healthz, /readyz and /metrics.\n");
    } else if (port->request_count == REQUESTS_MAX) {
        respond(exchange, 429, "Too many requests are being answered; try again.\n");
    } else {
        ask_copies(port, exchange, is_for_metrics);
    }
}

status_t up_admin_port_open(const supervisor_t *supervisor, const settings_t *settings,
                            up_admin_port_t **port, problem_t *problem) {
    *port = memory_new(sizeof **port);
    (*port)->supervisor = supervisor;
    http_options_t options = {.host = settings->admin_host,
                              .port = (uint16_t)settings->admin_port,
                              .handle = serve,
                              .context = *port};
    status_t status = http_server_new(supervisor->loop, &options, &(*port)->server, problem);
    if (status == STATUS_OK) return STATUS_OK;
    up_admin_port_close(port);
    return problem_prefix(problem, status, "HAP_ADMIN_HOST, HAP_ADMIN_PORT");
}

void up_admin_port_close(up_admin_port_t **port) {
    if (!*port) return;
    http_server_destroy(&(*port)->server);
    while ((*port)->request_count > 0) uv_run(&(*port)->supervisor->loop->uv, UV_RUN_ONCE);
    free(*port);
    *port = NULL;
}
