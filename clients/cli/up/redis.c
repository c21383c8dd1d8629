/* The Redis that `hap up` runs for itself. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "clients/cli/base/aof.h"
#include "clients/cli/up/exchange.h"
#include "clients/cli/up/up.h"
#include "common/runtime/log.h"

enum { LOG_TAIL_BYTES = 1200 };

/* At its default of 10, Redis's housekeeping is a fifth of what an idle server uses. Redis also
 * acts on SIGTERM only that often, so a lower rate would make stopping slow. */
enum { HOUSEKEEPING_HZ = 4 };

static const char *const SYNC_NAMES[] = {"always", "everysec", "no"};

/* Some paths are too long or would not survive a URL, and some file systems hold no sockets. */
static bool can_hold_socket(const char *path, struct sockaddr_un *address) {
    if (strlen(path) >= sizeof address->sun_path) return false;
    for (const char *at = path; *at; at++) {
        if (*at <= ' ' || *at > '~' || strchr("%?@#\"\\", *at)) return false;
    }
    *address = (struct sockaddr_un){AF_UNIX};
    memcpy(address->sun_path, path, strlen(path));
    unlink(path);
    int trial = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool is_bound = bind(trial, (struct sockaddr *)address, sizeof *address) == 0;
    close(trial);
    unlink(path);
    return is_bound;
}

static status_t choose_listener(private_redis_t *redis, data_folder_t *folder, const char **lines,
                                problem_t *problem) {
    arena_t *arena = folder->arena;
    const char *path = data_folder_path(folder, "redis.sock");
    if (can_hold_socket(path, (struct sockaddr_un *)&redis->address)) {
        redis->url = arena_printf(arena, "unix://%s", path);
        *lines = arena_printf(arena, "port 0\nunixsocket \"%s\"\nunixsocketperm 700", path);
        return STATUS_OK;
    }
    uint32_t port = 0;
    char *password = NULL;
    TRY(port_reserve("127.0.0.1", &port, &redis->address, problem));
    TRY(data_folder_secret(folder, "redis-password", &password, problem));
    redis->url = arena_printf(arena, "redis://:%s@127.0.0.1:%u", password, port);
    *lines = arena_printf(arena, "bind 127.0.0.1\nport %u\nrequirepass %s", port, password);
    return STATUS_OK;
}

status_t private_redis_prepare(private_redis_t *redis, data_folder_t *folder, int64_t sync,
                               problem_t *problem) {
    const char *listener = NULL;
    TRY(choose_listener(redis, folder, &listener, problem));
    char *files = data_folder_path(folder, "redis");
    char *settings = data_folder_path(folder, "redis.conf");
    mkdir(files, 0700);
    redis->dir = files;
    struct stat log;
    if (stat(data_folder_path(folder, "redis.log"), &log) == 0) redis->log_start = log.st_size;
    char *arguments[] = {"redis-server",
                         settings,
                         "--dir",
                         files,
                         "--logfile",
                         data_folder_path(folder, "redis.log"),
                         NULL};
    redis->arguments = arena_copy(folder->arena, arguments, sizeof arguments);
    return write_private_file(settings,
                              arena_printf(folder->arena,
                                           "# `hap up` writes this file at every start.\n%s\n"
                                           "appendonly yes\nappendfsync %s\nsave \"\"\n"
                                           "repl-diskless-sync no\nhz %d",
                                           listener, SYNC_NAMES[sync], HOUSEKEEPING_HZ),
                              problem);
}

void private_redis_trim(void *context) {
    const private_redis_t *redis = context;
    off_t dropped = 0;
    problem_t problem;
    if (aof_trim(redis->dir, &dropped, &problem) != STATUS_OK) {
        log_warn("%s", problem.text);
    } else if (dropped) {
        log_warn("Redis had stopped in the middle of a write; dropped its %jd bytes",
                 (intmax_t)dropped);
    }
}

bool private_redis_is_listening(const private_redis_t *redis) {
    socklen_t size = address_size(&redis->address);
    int trial = socket(redis->address.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool is_listening = connect(trial, (const struct sockaddr *)&redis->address, size) == 0;
    close(trial);
    return is_listening;
}

/* Returns whether this run's lines name the program that repairs an append-only file. */
static bool show_log(const private_redis_t *redis, const char *path) {
    FILE *log = fopen(path, "re");
    if (!log) return false;
    fseek(log, 0, SEEK_END);
    long tail = ftell(log) - LOG_TAIL_BYTES;
    bool is_whole = tail <= redis->log_start, names_repair = false;
    fseek(log, is_whole ? redis->log_start : tail, SEEK_SET);
    char line[LOG_TAIL_BYTES];
    for (bool is_first = true; fgets(line, sizeof line, log); is_first = false, is_whole = true) {
        if (is_first) fprintf(stderr, "The end of %s:\n", path);
        if (is_whole) fprintf(stderr, "  %s", line);
        names_repair |= strstr(line, "-check-aof") != NULL;
    }
    fclose(log);
    return names_repair;
}

status_t private_redis_explain_failure(const private_redis_t *redis, data_folder_t *folder,
                                       problem_t *problem) {
    if (!show_log(redis, data_folder_path(folder, "redis.log"))) {
        return problem_set(
            problem, STATUS_FAILED_PRECONDITION,
            "Redis could not start. Unless its log says otherwise, it takes "
            "redis-server 7 or later on the PATH, or another Redis in HAP_REDIS_URL");
    }
    return problem_set(problem, STATUS_FAILED_PRECONDITION,
                       "Redis could not start, because its append-only file is damaged, as a power "
                       "cut can leave it. Copy the folder, then drop all from the damage on with: "
                       "redis-check-aof --fix '%s'",
                       data_folder_path(folder, "redis/appendonlydir/appendonly.aof.manifest"));
}
