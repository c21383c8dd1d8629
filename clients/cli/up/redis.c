/* The Redis that `hap up` runs for itself. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
#include <uv.h>

#include "clients/cli/up/up.h"

enum { LOG_TAIL_BYTES = 1200 };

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
    TRY(port_reserve("127.0.0.1", &port, problem));
    TRY(data_folder_secret(folder, "redis-password", &password, problem));
    uv_ip4_addr("127.0.0.1", (int)port, (struct sockaddr_in *)&redis->address);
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
                                           "repl-diskless-sync no",
                                           listener, SYNC_NAMES[sync]),
                              problem);
}

bool private_redis_is_listening(const private_redis_t *redis) {
    int family = redis->address.ss_family;
    socklen_t size = family == AF_UNIX ? sizeof(struct sockaddr_un) : sizeof(struct sockaddr_in);
    int trial = socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool is_listening = connect(trial, (const struct sockaddr *)&redis->address, size) == 0;
    close(trial);
    return is_listening;
}

void private_redis_show_log(data_folder_t *folder) {
    const char *path = data_folder_path(folder, "redis.log");
    FILE *log = fopen(path, "re");
    if (!log) return;
    char line[LOG_TAIL_BYTES];
    bool is_whole = fseek(log, -LOG_TAIL_BYTES, SEEK_END) != 0;
    fprintf(stderr, "The end of %s:\n", path);
    for (; fgets(line, sizeof line, log); is_whole = true) {
        if (is_whole) fprintf(stderr, "  %s", line);
    }
    fclose(log);
}
