#include "common/service/service.h"

#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/runtime/heap.h"
#include "common/runtime/log.h"
#include "common/service/address.h"
#include "common/service/admin_port.h"
#include "common/service/connect.h"

enum {
    EXIT_BAD_SETTING = 2,
    COPY_ID_BYTES = 6,
    DRAIN_POLL_MS = 10,
    SETTLE_ROUNDS = 4, /* A failed call's callback may start another call. */
};

static const int STOP_SIGNALS[] = {SIGTERM, SIGINT};

typedef struct {
    service_t service;
    const service_spec_t *spec;
    void *state;
    bool is_started;
    settings_t settings;
    loop_t loop;
    registry_member_t self;
    http_server_t *admin;
    uv_signal_t signals[COUNT_OF(STOP_SIGNALS)];
    alarm_t *drain_poll;
    int64_t drain_ends_ms;
    bool is_leaving;
} shell_t;

bool service_is_ready(const service_t *service, problem_t *problem) {
    if (service->is_draining || !redis_is_ready(store_redis(service->store))) {
        problem_set(problem, STATUS_UNAVAILABLE, "%s",
                    service->is_draining ? "this copy is stopping" : "Redis does not answer");
        return false;
    }
    if (service->kind != SERVICE_GATEWAY) return true;
    for (service_kind_t kind = SERVICE_LOBBY; kind < SERVICE_COUNT; kind++) {
        if (rpc_client_live_count(service->client, kind) > 0) continue;
        problem_set(problem, STATUS_UNAVAILABLE, "no copy of the %s service answers",
                    service_kind_name(kind));
        return false;
    }
    return true;
}

static void poll_drain(void *context) {
    shell_t *shell = context;
    const service_t *service = &shell->service;
    bool is_idle = !shell->is_leaving && rpc_client_is_idle(service->client) &&
                   (!service->server || rpc_server_is_idle(service->server)) &&
                   (!shell->spec->is_idle || shell->spec->is_idle(shell->state));
    if (!is_idle && loop_now_ms(&shell->loop) < shell->drain_ends_ms) {
        alarm_set(shell->drain_poll, DRAIN_POLL_MS);
        return;
    }
    if (!is_idle) log_warn("stopping with work unfinished; see HAP_DRAIN_SECONDS");
    uv_stop(&shell->loop.uv);
}

static void on_left(void *context, const redis_result_t *result) {
    (void)result;
    ((shell_t *)context)->is_leaving = false;
}

static void on_stop_signal(uv_signal_t *handle, int number) {
    (void)number;
    shell_t *shell = handle->data;
    if (shell->service.is_draining) {
        shell->drain_ends_ms = 0; /* Asked twice. */
        return;
    }
    log_info("draining");
    shell->service.is_draining = true;
    shell->is_leaving = true;
    shell->drain_ends_ms = loop_now_ms(&shell->loop) + shell->settings.drain_seconds * 1000;
    registry_leave(shell->service.registry, on_left, shell);
    if (shell->service.server) rpc_server_drain(shell->service.server);
    if (shell->spec->drain) shell->spec->drain(shell->state);
    alarm_set(shell->drain_poll, DRAIN_POLL_MS);
}

static void on_copy_lost(void *registry) {
    registry_hurry(registry);
}

static void describe_listener(const shell_t *shell, const char *scheme, const char *host, int port,
                              char url[REGISTRY_ADDRESS_SIZE]) {
    char reachable[INET6_ADDRSTRLEN];
    address_for_others(host, shell->settings.advertise_host, reachable);
    address_format(url, REGISTRY_ADDRESS_SIZE, scheme, reachable, port);
}

static status_t open_rpc_server(shell_t *shell, problem_t *problem) {
    const settings_t *settings = &shell->settings;
    bool is_encrypted =
        settings->rpc_encryption == ENCRYPTION_ON || !address_is_loopback(settings->rpc_host);
    rpc_server_options_t options = {shell->self.id, settings->rpc_host, (int)settings->rpc_port,
                                    is_encrypted ? settings->secret : NULL};
    status_t status = rpc_server_new(&shell->loop, &options, &shell->service.server, problem);
    if (status != STATUS_OK) return problem_prefix(problem, status, "HAP_RPC_HOST, HAP_RPC_PORT");
    int port = (int)settings->advertise_port;
    describe_listener(shell, is_encrypted ? "curve" : "tcp", settings->rpc_host,
                      port ? port : rpc_server_port(shell->service.server),
                      shell->self.rpc_address);
    return STATUS_OK;
}

static status_t start(shell_t *shell, problem_t *problem) {
    service_t *service = &shell->service;
    uint8_t random[COPY_ID_BYTES];
    randombytes_buf(random, sizeof random);
    sodium_bin2hex(shell->self.id, sizeof shell->self.id, random, sizeof random);
    snprintf(shell->self.service, REGISTRY_NAME_SIZE, "%s", service_kind_name(service->kind));

    TRY(connect_store(&shell->loop, &shell->settings, &service->store, problem));
    if (service->kind != SERVICE_GATEWAY) TRY(open_rpc_server(shell, problem));
    service->client = rpc_client_new(&shell->loop, shell->settings.secret);
    status_t status = admin_port_open(service, &shell->admin, problem);
    if (status != STATUS_OK) {
        return problem_prefix(problem, status, "HAP_ADMIN_HOST, HAP_ADMIN_PORT");
    }
    describe_listener(shell, "http", shell->settings.admin_host, http_server_port(shell->admin),
                      shell->self.admin_address);

    TRY(shell->spec->start(service, &shell->state, problem));
    shell->is_started = true;
    shell->service.registry =
        registry_new(&shell->loop, service->store, &shell->self, connect_copies, service->client);
    rpc_client_on_loss(service->client, on_copy_lost, shell->service.registry);
    log_info("version " HAP_VERSION " started as copy %s; health and metrics at %s", shell->self.id,
             shell->self.admin_address);
    return STATUS_OK;
}

/* The loop must not turn between the store's end and the state's: a timer could use the store. */
static void stop(shell_t *shell) {
    service_t *service = &shell->service;
    for (int round = 0; shell->is_started && round < SETTLE_ROUNDS; round++) {
        rpc_client_close(service->client);
        loop_flush(&shell->loop);
    }
    http_server_destroy(&shell->admin);
    store_destroy(&service->store);
    registry_destroy(&shell->service.registry);
    if (shell->is_started) shell->spec->stop(shell->state);
    rpc_client_destroy(&service->client);
    rpc_server_destroy(&service->server);
}

static int run(shell_t *shell) {
    loop_init(&shell->loop);
    shell->drain_poll = alarm_new(&shell->loop, poll_drain, shell);
    heap_keeper_t *keeper = heap_keeper_new(&shell->loop);
    for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++) {
        uv_signal_init(&shell->loop.uv, &shell->signals[i]);
        shell->signals[i].data = shell;
        uv_signal_start(&shell->signals[i], on_stop_signal, STOP_SIGNALS[i]);
    }
    problem_t problem;
    status_t status = start(shell, &problem);
    if (status == STATUS_OK) {
        uv_run(&shell->loop.uv, UV_RUN_DEFAULT);
    } else {
        log_error("cannot start: %s", problem.text);
    }
    stop(shell);
    for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++) {
        uv_close((uv_handle_t *)&shell->signals[i], NULL);
    }
    alarm_destroy(&shell->drain_poll);
    heap_keeper_destroy(&keeper);
    loop_fini(&shell->loop);
    if (status == STATUS_OK) return EXIT_SUCCESS;
    return status == STATUS_INVALID_ARGUMENT ? EXIT_BAD_SETTING : EXIT_FAILURE;
}

static int answer_flag(const service_spec_t *spec, const char *flag) {
    const char *name = service_kind_name(spec->kind);
    if (strcmp(flag, "--version") == 0) {
        printf("hap-%s " HAP_VERSION "\n", name);
        return EXIT_SUCCESS;
    }
    if (strcmp(flag, "--help") != 0 && strcmp(flag, "-h") != 0) {
        log_error("cannot start: hap-%s takes no argument but --help or --version; its settings "
                  "are HAP_* variables",
                  name);
        return EXIT_BAD_SETTING;
    }
    buffer_t settings = {0};
    settings_describe(1U << spec->kind, &settings);
    printf("%s\n\nUsage: hap-%s [--help | --version]\n\n"
           "`hap up` runs all five services. Settings, from the environment:\n\n%s",
           spec->summary, name, buffer_text(&settings));
    buffer_fini(&settings);
    return EXIT_SUCCESS;
}

static void raise_file_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

int service_main(const service_spec_t *spec, int argc, char **argv) {
    const char *name = service_kind_name(spec->kind);
    log_setup(name, LOG_LEVEL_INFO);
    if (argc > 1) return answer_flag(spec, argv[1]);

    shell_t shell = {.spec = spec};
    shell.service = (service_t){spec->kind, shell.self.id, &shell.settings, &shell.loop};
    problem_t problem;
    int code = EXIT_BAD_SETTING;
    if (settings_load(&shell.settings, environ, 1U << spec->kind, &problem) == STATUS_OK) {
        log_setup(name, (log_level_t)shell.settings.log_level);
        signal(SIGPIPE, SIG_IGN);
        raise_file_limit();
        code = run(&shell);
    } else {
        log_error("cannot start: %s", problem.text);
    }
    settings_fini(&shell.settings);
    return code;
}
