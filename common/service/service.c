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
#include "common/service/moderation_log.h"
#include "common/service/redis_check.h"

enum {
    EXIT_BAD_SETTING = 2,
    COPY_ID_BYTES = 6,
    DRAIN_POLL_MS = 10,
    CLOSE_PASSES = 4, /* A failed call's callback may start another call. */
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
    bool has_rival; /* A copy with another secret was live, so this one stopped. */
} process_t;

bool service_is_ready(const service_t *service, problem_t *problem) {
    if (service->is_draining || !redis_is_ready(store_redis(service->store))) {
        problem_set(problem, STATUS_UNAVAILABLE, "%s",
                    service->is_draining ? "this copy is stopping" : "Redis does not answer");
        return false;
    }
    const char *obstacle = redis_check_obstacle(service->redis_check);
    if (obstacle) {
        problem_set(problem, STATUS_UNAVAILABLE, "%s", obstacle);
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
    process_t *process = context;
    const service_t *service = &process->service;
    bool is_idle = !process->is_leaving && rpc_client_is_idle(service->client) &&
                   (!service->server || rpc_server_is_idle(service->server)) &&
                   (!process->spec->is_idle || process->spec->is_idle(process->state));
    if (!is_idle && loop_now_ms(&process->loop) < process->drain_ends_ms) {
        alarm_set(process->drain_poll, DRAIN_POLL_MS);
        return;
    }
    if (!is_idle) log_warn("stopping with work unfinished; see HAP_DRAIN_SECONDS");
    uv_stop(&process->loop.uv);
}

static void on_left(void *context, const redis_result_t *result) {
    (void)result;
    ((process_t *)context)->is_leaving = false;
}

static void on_stop_signal(uv_signal_t *handle, int number) {
    (void)number;
    process_t *process = handle->data;
    if (process->service.is_draining) {
        process->drain_ends_ms = 0; /* A second signal stops it at once. */
        return;
    }
    log_info("draining");
    process->service.is_draining = true;
    process->is_leaving = true;
    process->drain_ends_ms = loop_now_ms(&process->loop) + process->settings.drain_seconds * 1000;
    registry_leave(process->service.registry, on_left, process);
    if (process->service.server) rpc_server_drain(process->service.server);
    if (process->spec->drain) process->spec->drain(process->state);
    alarm_set(process->drain_poll, DRAIN_POLL_MS);
}

static void on_copy_lost(void *registry) {
    registry_poll_fast(registry);
}

static void on_rival(void *context, const registry_member_t *rival) {
    process_t *process = context;
    log_error("cannot start: %s %s (%s) uses this Redis with another HAP_SECRET. Give this copy "
              "the same secret, or its deployment a HAP_NAMESPACE of its own. To change the "
              "secret, stop every copy first",
              rival->service, rival->id, rival->admin_address);
    process->has_rival = true;
    uv_stop(&process->loop.uv);
}

static void describe_listener(const process_t *process, const char *scheme, const char *host,
                              int port, char url[REGISTRY_ADDRESS_SIZE]) {
    char reachable[INET6_ADDRSTRLEN];
    address_for_others(host, process->settings.advertise_host, reachable);
    address_format(url, REGISTRY_ADDRESS_SIZE, scheme, reachable, port);
}

static status_t open_rpc_server(process_t *process, problem_t *problem) {
    const settings_t *settings = &process->settings;
    bool is_encrypted =
        settings->rpc_encryption == ENCRYPTION_ON || !address_is_loopback(settings->rpc_host);
    rpc_server_options_t options = {process->self.id, settings->rpc_host, (int)settings->rpc_port,
                                    is_encrypted ? settings->secret : NULL};
    status_t status = rpc_server_new(&process->loop, &options, &process->service.server, problem);
    if (status != STATUS_OK) return problem_prefix(problem, status, "HAP_RPC_HOST, HAP_RPC_PORT");
    rpc_server_on_success(process->service.server, moderation_log_call);
    int port = (int)settings->advertise_port;
    describe_listener(process, is_encrypted ? "curve" : "tcp", settings->rpc_host,
                      port ? port : rpc_server_port(process->service.server),
                      process->self.rpc_address);
    return STATUS_OK;
}

static status_t start(process_t *process, problem_t *problem) {
    service_t *service = &process->service;
    uint8_t random[COPY_ID_BYTES];
    randombytes_buf(random, sizeof random);
    sodium_bin2hex(process->self.id, sizeof process->self.id, random, sizeof random);
    snprintf(process->self.service, REGISTRY_NAME_SIZE, "%s", service_kind_name(service->kind));
    keys_fingerprint(process->settings.secret, process->self.fingerprint);
    process->self.wait_replicas = (uint32_t)process->settings.wait_replicas;

    TRY(connect_store(&process->loop, &process->settings, &service->store, problem));
    if (service->kind != SERVICE_GATEWAY) TRY(open_rpc_server(process, problem));
    service->client = rpc_client_new(&process->loop, process->settings.secret);
    status_t status = admin_port_open(service, &process->admin, problem);
    if (status != STATUS_OK) {
        return problem_prefix(problem, status, "HAP_ADMIN_HOST, HAP_ADMIN_PORT");
    }
    describe_listener(process, "http", process->settings.admin_host,
                      http_server_port(process->admin), process->self.admin_address);

    TRY(process->spec->start(service, &process->state, problem));
    process->is_started = true;
    process->service.registry = registry_new(&process->loop, service->store, &process->self,
                                             connect_copies, service->client);
    registry_on_rival(service->registry, on_rival, process);
    service->redis_check = redis_check_new(&process->loop, service->store, service->registry);
    rpc_client_on_loss(service->client, on_copy_lost, process->service.registry);
    log_info("version " HAP_VERSION " started as copy %s; health and metrics at %s",
             process->self.id, process->self.admin_address);
    return STATUS_OK;
}

/* The loop must not run between destroying the store and stopping the service, as one of the
 * service's alarms could use the store. */
static void stop(process_t *process) {
    service_t *service = &process->service;
    for (int pass = 0; process->is_started && pass < CLOSE_PASSES; pass++) {
        rpc_client_close(service->client);
        loop_flush(&process->loop);
    }
    http_server_destroy(&process->admin);
    store_destroy(&service->store);
    redis_check_destroy(&service->redis_check);
    registry_destroy(&process->service.registry);
    if (process->is_started) process->spec->stop(process->state);
    rpc_client_destroy(&service->client);
    rpc_server_destroy(&service->server);
}

static int run(process_t *process) {
    loop_init(&process->loop);
    process->drain_poll = alarm_new(&process->loop, poll_drain, process);
    heap_trimmer_t *trimmer = heap_trimmer_new(&process->loop);
    for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++) {
        uv_signal_init(&process->loop.uv, &process->signals[i]);
        process->signals[i].data = process;
        uv_signal_start(&process->signals[i], on_stop_signal, STOP_SIGNALS[i]);
    }
    problem_t problem;
    status_t status = start(process, &problem);
    if (status == STATUS_OK) {
        uv_run(&process->loop.uv, UV_RUN_DEFAULT);
    } else {
        log_error("cannot start: %s", problem.text);
    }
    stop(process);
    for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++) {
        uv_close((uv_handle_t *)&process->signals[i], NULL);
    }
    alarm_destroy(&process->drain_poll);
    heap_trimmer_destroy(&trimmer);
    loop_fini(&process->loop);
    if (status == STATUS_OK) return process->has_rival ? EXIT_FAILURE : EXIT_SUCCESS;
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

    process_t process = {.spec = spec};
    process.service = (service_t){spec->kind, process.self.id, &process.settings, &process.loop};
    problem_t problem;
    int code = EXIT_BAD_SETTING;
    if (settings_load(&process.settings, environ, 1U << spec->kind, &problem) == STATUS_OK) {
        log_setup(name, (log_level_t)process.settings.log_level);
        signal(SIGPIPE, SIG_IGN);
        raise_file_limit();
        code = run(&process);
    } else {
        log_error("cannot start: %s", problem.text);
    }
    settings_fini(&process.settings);
    return code;
}
