/* `hap up`: runs a whole server on one machine. */
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/cli/client/readiness.h"
#include "clients/cli/subcommand.h"
#include "clients/cli/up/admin_port.h"
#include "clients/cli/up/up.h"
#include "clients/cli/up/watchdog.h"
#include "common/runtime/log.h"
#include "common/service/address.h"
#include "common/service/connect.h"

enum {
    REPLICAS_MAX = 16,
    PORT_MAX = 65535,
    PORT_UNSET = PORT_MAX + 1,
    START_POLL_MS = 20,
    READY_REQUEST_MS = 500,
    POLLS_BEFORE_NOTICE = 500,
    STOP_MARGIN_MS = 5000,
    URL_SIZE = 80,
};

/* The order of stopping: a service stops before those that it calls, and Redis stops last. */
static const int STAGES[SERVICE_COUNT] = {[SERVICE_GATEWAY] = 0,
                                          [SERVICE_TIMER] = 1,
                                          [SERVICE_LOBBY] = 2,
                                          [SERVICE_RESOLVER] = 3,
                                          [SERVICE_SCORING] = 4};

typedef struct {
    uint32_t port;
    uint32_t replicas;
    const char *data;
    settings_t settings;
    data_folder_t folder;
    loop_t loop;
    supervisor_t supervisor;
    watchdog_t *watchdog;
    up_admin_port_t *admin_port;
    private_redis_t redis; /* It stays zeroed if HAP_REDIS_URL names another. */
    char *programs[SERVICE_COUNT];
    char url[URL_SIZE];
    bool has_own_key;
    bool is_secret_new; /* It was made at this start. */
    /* It was made while the outside Redis was away, and has not served yet. If it were kept, the
     * next start would not take the secret that this Redis may hold. */
    bool is_secret_unwanted;
} up_t;

static bool is_set(const char *name) {
    const char *value = getenv(name);
    return value && value[strspn(value, " \t\r\n")] != '\0';
}

static bool is_given(up_t *up, const char *name) {
    return is_set(name) || is_set(arena_printf(up->folder.arena, "%s_FILE", name));
}

static status_t find_programs(up_t *up, problem_t *problem) {
    char own[PATH_MAX];
    if (!realpath("/proc/self/exe", own)) {
        return problem_set(problem, STATUS_INTERNAL, "cannot find where hap is: %s",
                           strerror(errno));
    }
    const char *folder = dirname(own);
    for (service_kind_t kind = 0; kind < SERVICE_COUNT; kind++) {
        up->programs[kind] =
            arena_printf(up->folder.arena, "%s/hap-%s", folder, service_kind_name(kind));
        if (access(up->programs[kind], X_OK) == 0) continue;
        return problem_set(problem, STATUS_FAILED_PRECONDITION,
                           "%s is missing; the five services must be beside hap",
                           up->programs[kind]);
    }
    return STATUS_OK;
}

/* Unless the operator gave the secret, the children read the one that the folder keeps. */
static status_t provide_secret(up_t *up, const char *variable, const char *file,
                               problem_t *problem) {
    if (is_given(up, variable)) return STATUS_OK;
    char *secret = NULL;
    TRY(data_folder_secret(&up->folder, file, &secret, problem));
    setenv(arena_printf(up->folder.arena, "%s_FILE", variable), data_folder_path(&up->folder, file),
           1);
    return STATUS_OK;
}

static status_t provide_redis(up_t *up, problem_t *problem) {
    const char *url_file = data_folder_path(&up->folder, "redis-url");
    TRY(connect_read_url(&up->settings, &(redis_url_t){0}, problem));
    bool has_own_redis = !is_given(up, "HAP_REDIS_URL");
    TRY(up_backup_adopt(&up->folder, &up->settings, has_own_redis, problem));
    if (!has_own_redis) {
        unlink(url_file);
        if (is_given(up, "HAP_SECRET")) return STATUS_OK;
        bool is_shared = false;
        TRY(up_secret_share(&up->folder, &up->settings, &up->is_secret_new, &is_shared, problem));
        up->is_secret_unwanted = up->is_secret_new && !is_shared;
        return STATUS_OK;
    }
    TRY(private_redis_prepare(&up->redis, &up->folder, up->settings.redis_sync, problem));
    up->settings.redis_url = up->redis.url;
    setenv("HAP_REDIS_URL_FILE", url_file, 1);
    return write_private_file(url_file, up->redis.url, problem);
}

static status_t note_namespace(up_t *up, problem_t *problem) {
    const char *path = data_folder_path(&up->folder, "namespace");
    if (is_set("HAP_NAMESPACE"))
        return write_private_file(path, up->settings.redis_namespace, problem);
    unlink(path);
    return STATUS_OK;
}

/* Checks all that can be checked before any child starts, and sets the children's environment. */
static status_t prepare(up_t *up, problem_t *problem) {
    TRY(settings_load(&up->settings, environ, FOR_UP, problem));
    log_setup("up", (log_level_t)up->settings.log_level);
    TRY(data_folder_open(&up->folder, up->data, problem));
    TRY(find_programs(up, problem));
    TRY(data_folder_lock(&up->folder, problem));
    const char *host = up->settings.host;
    if (up->port == PORT_UNSET) up->port = (uint32_t)up->settings.port;
    TRY(port_reserve(host, &up->port, NULL, problem));
    address_format(up->url, sizeof up->url, "http", address_is_any(host) ? "127.0.0.1" : host,
                   (int)up->port);

    up->has_own_key = !is_given(up, "HAP_API_KEY");
    up->is_secret_new =
        !is_given(up, "HAP_SECRET") && access(data_folder_path(&up->folder, "secret"), F_OK) != 0;
    if (up->settings.admin_port) {
        TRY(up_admin_port_open(&up->supervisor, &up->settings, &up->admin_port, problem));
    }
    TRY(provide_redis(up, problem));
    TRY(note_namespace(up, problem));
    TRY(provide_secret(up, "HAP_SECRET", "secret", problem));
    TRY(provide_secret(up, "HAP_API_KEY", "api-key", problem));
    TRY(write_private_file(data_folder_path(&up->folder, "url"), up->url, problem));
    mkdir(data_folder_path(&up->folder, "pids"), 0700);

    setenv("HAP_PORT", arena_printf(up->folder.arena, "%u", up->port), 1);
    setenv("HAP_REUSE_PORT", "on", 1);
    setenv("HAP_RPC_PORT", "0", 1);
    /* Beside an identity provider, guests would be a way around its sign-in and around bans. */
    bool has_provider = *up->settings.jwks_url || *up->settings.jwks_file;
    if (!is_set("HAP_GUESTS") && !has_provider) setenv("HAP_GUESTS", "on", 1);
    if (!is_set("HAP_LOG_LEVEL") && isatty(STDERR_FILENO)) setenv("HAP_LOG_LEVEL", "warn", 1);
    return STATUS_OK;
}

static void add_child(up_t *up, child_t child, uint32_t number) {
    arena_t *arena = up->folder.arena;
    child.name = arena_printf(arena, "%s-%u", child.service ? child.service : "redis", number);
    child.pid_file = arena_printf(arena, "%s/pids/%s.pid", up->folder.path, child.name);
    supervisor_add(&up->supervisor, child);
}

/* Each copy keeps one admin port through its restarts, at which this process asks it. */
static status_t add_copy(up_t *up, service_kind_t kind, uint32_t number, problem_t *problem) {
    child_t child = {.arguments = ARENA_ARRAY(up->folder.arena, char *, 2),
                     .stage = STAGES[kind],
                     .service = service_kind_name(kind)};
    uint32_t port = 0;
    TRY(port_reserve(up->settings.admin_host, &port, &child.address, problem));
    child.arguments[0] = up->programs[kind];
    child.variable = arena_printf(up->folder.arena, "HAP_ADMIN_PORT=%u", port);
    add_child(up, child, number);
    return STATUS_OK;
}

static bool is_redis_listening(up_t *up) {
    return private_redis_is_listening(&up->redis);
}

/* It waits for a Redis of its own to load its data, but not for one that is away. */
static bool is_secret_checked(up_t *up) {
    return up_secret_warn_if_lost(&up->folder, &up->settings) || !up->redis.url;
}

static bool is_gateway_ready(up_t *up) {
    return readiness_check(up->settings.host, (int)up->port, READY_REQUEST_MS, NULL) == STATUS_OK;
}

static status_t wait_until(up_t *up, bool (*condition)(up_t *up), problem_t *problem) {
    for (int polls = 1; !condition(up); polls++) {
        supervisor_wait(&up->supervisor, START_POLL_MS);
        if (up->supervisor.stop_requests) return STATUS_CANCELED;
        const char *failed = up->supervisor.failed;
        if (failed && strcmp(failed, "redis-1") == 0) {
            return private_redis_explain_failure(&up->redis, &up->folder, problem);
        }
        if (failed) {
            return problem_set(problem, STATUS_FAILED_PRECONDITION,
                               "%s could not start; its own line above says why", failed);
        }
        if (polls == POLLS_BEFORE_NOTICE) {
            log_warn("not ready yet; %s/readyz says what is missing", up->url);
        }
    }
    return STATUS_OK;
}

static status_t serve(up_t *up, problem_t *problem) {
    if (up->settings.watchdog_seconds) {
        up->watchdog = watchdog_new(&up->supervisor, up->settings.watchdog_seconds);
    }
    if (up->redis.url) {
        child_t redis = {.arguments = up->redis.arguments,
                         .stage = SERVICE_COUNT,
                         .address = up->redis.address,
                         .before_start = private_redis_trim,
                         .context = &up->redis};
        add_child(up, redis, 1);
        TRY(wait_until(up, is_redis_listening, problem));
    }
    if (up->is_secret_new) TRY(wait_until(up, is_secret_checked, problem));
    for (service_kind_t kind = SERVICE_COUNT; kind-- > 0;) {
        for (uint32_t number = 1; number <= up->replicas; number++) {
            TRY(add_copy(up, kind, number, problem));
        }
    }
    TRY(wait_until(up, is_gateway_ready, problem));
    up->is_secret_unwanted = false;

    const char *data_flag = strcmp(up->data, DEFAULT_DATA) == 0
                                ? ""
                                : arena_printf(up->folder.arena, " --data %s", up->folder.path);
    const char *public_url = up->settings.public_url;
    printf("Hap Hall is ready at %s\n%s"
           "  Play     open that link, or run `hap play%s`\n"
           "  API key  in %s\n"
           "  Data     %s\n"
           "Ctrl-C stops it. Starting it again resumes every match.\n",
           *public_url ? public_url : up->url,
           *public_url ? arena_printf(up->folder.arena, "  Gateway  at %s\n", up->url) : "",
           data_flag, up->has_own_key ? data_folder_path(&up->folder, "api-key") : "HAP_API_KEY",
           up->folder.path);
    fflush(stdout);
    while (!up->supervisor.stop_requests) supervisor_wait(&up->supervisor, -1);
    return STATUS_OK;
}

static void read_flags(up_t *up, int argc, char **argv) {
    const flag_t flags[] = {
        {"port", "PORT", "Where to serve; 0 takes a free one (default HAP_PORT, or 8080)",
         .number = &up->port, .max = PORT_MAX},
        {"data", "DIR", "Where to keep matches and secrets (default ./data)", .text = &up->data},
        {"replicas", "N", "Copies of each service (default 1)", .number = &up->replicas, .min = 1,
         .max = REPLICAS_MAX},
        {0},
    };
    buffer_t about = {0};
    buffer_append_text(&about,
                       "Runs the five services and, unless HAP_REDIS_URL is set, a Redis of "
                       "their own, and restarts\nany that dies or freezes. Unless HAP_SECRET and "
                       "HAP_API_KEY are set, it makes them and keeps\nthem in DIR.\n\n"
                       "Settings, from the environment:\n");
    settings_describe(FOR_SERVICES | FOR_UP, &about);
    about.size--; /* Drops the final newline. */
    flags_parse(&(syntax_t){"up [flags]", buffer_text(&about), flags}, argc, argv);
    buffer_fini(&about);
}

int up_main(cli_t *cli) {
    up_t up = {.port = PORT_UNSET, .replicas = 1, .data = DEFAULT_DATA, .folder.arena = cli->arena};
    read_flags(&up, cli->argc, cli->argv);
    loop_init(&up.loop);
    supervisor_init(&up.supervisor, &up.loop);
    problem_t problem;
    status_t status = prepare(&up, &problem);
    if (status == STATUS_OK) status = serve(&up, &problem);
    supervisor_stop(&up.supervisor, up.settings.drain_seconds * 1000 + STOP_MARGIN_MS);
    if (up.is_secret_unwanted) unlink(data_folder_path(&up.folder, "secret"));
    up_admin_port_close(&up.admin_port);
    watchdog_destroy(&up.watchdog);
    supervisor_fini(&up.supervisor);
    loop_fini(&up.loop);
    settings_fini(&up.settings);
    if (status == STATUS_OK || status == STATUS_CANCELED) return 0;
    bool is_sentence = strchr(".?", problem.text[strlen(problem.text) - 1]);
    fprintf(stderr, "hap up: %s%s\n", problem.text, is_sentence ? "" : ".");
    return exit_code_of(status);
}
