/* A backup is a folder that `hap up --data` can run. */
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clients/cli/admin/admin.h"
#include "clients/cli/base/data_folder.h"
#include "common/store/registry.h"

static status_t take_snapshot(admin_t *admin, char *path) {
    redis_url_t url;
    TRY(redis_url_parse(admin->settings.redis_url, &url, &admin->problem));
    char *arguments[12] = {"redis-cli", "--rdb", path, url.port ? "-h" : "-s", url.host};
    size_t count = 5;
    if (url.port) {
        arguments[count++] = "-p";
        arguments[count++] = arena_printf(&admin->arena, "%d", url.port);
    }
    if (*url.user) {
        arguments[count++] = "--user";
        arguments[count] = url.user;
    }
    /* The password goes in the environment, since every user can read a command line. */
    if (*url.password) setenv("REDISCLI_AUTH", url.password, 1);

    pid_t pid = 0;
    int status = 0;
    int error = posix_spawnp(&pid, arguments[0], NULL, NULL, arguments, environ);
    if (error) {
        return problem_set(&admin->problem, STATUS_FAILED_PRECONDITION, "cannot run redis-cli: %s",
                           strerror(error));
    }
    if (waitpid(pid, &status, 0) == pid && status == 0) return STATUS_OK;
    return problem_set(&admin->problem, STATUS_UNAVAILABLE, "redis-cli could not take a snapshot");
}

/* Copies a secret that `hap up` keeps. Says so if the deployment has it elsewhere. */
static status_t copy_secret(admin_t *admin, data_folder_t *backup, const char *name,
                            const char *variable) {
    char *secret = NULL;
    status_t status = STATUS_NOT_FOUND;
    if (admin->data) {
        const char *path = arena_printf(&admin->arena, "%s/%s", admin->data, name);
        status = settings_read_file(&admin->arena, path, &secret, &admin->problem);
    }
    if (status == STATUS_NOT_FOUND) {
        printf("%s is not in the backup: restore with the same value.\n", variable);
        return STATUS_OK;
    }
    TRY(status);
    return write_private_file(data_folder_path(backup, name), secret, &admin->problem);
}

static status_t fill(admin_t *admin, data_folder_t *backup) {
    /* With appendonly on, Redis ignores dump.rdb, but it reads a snapshot under this name. */
    char *snapshot = data_folder_path(backup, "redis/appendonly.aof");
    char *draft = data_folder_path(backup, "unfinished.rdb");
    TRY(take_snapshot(admin, draft));
    TRY(copy_secret(admin, backup, "secret", "HAP_SECRET"));
    TRY(copy_secret(admin, backup, "api-key", "HAP_API_KEY"));
    /* The snapshot lists the live copies. Until those entries are stale, a server started from the
     * backup would send its calls to them, and so change the original. */
    uv_sleep(REGISTRY_EXPIRY_MS);
    int folder = open(backup->path, O_RDONLY | O_CLOEXEC);
    bool is_kept = mkdir(data_folder_path(backup, "redis"), 0700) == 0 &&
                   rename(draft, snapshot) == 0 && syncfs(folder) == 0;
    if (!is_kept) {
        problem_set(&admin->problem, STATUS_INTERNAL, "cannot write %s: %s", snapshot,
                    strerror(errno));
    }
    close(folder);
    if (is_kept) printf("Backed up. To restore: hap up --data %s\n", backup->path);
    return is_kept ? STATUS_OK : STATUS_INTERNAL;
}

status_t admin_backup(admin_t *admin) {
    uint16_t slots[REDIS_NODES_MAX];
    if (redis_primary_slots(store_redis(admin->store), slots) > 1) {
        return problem_set(&admin->problem, STATUS_FAILED_PRECONDITION,
                           "this is a Redis Cluster; back up each primary with `redis-cli --rdb`");
    }
    if (access(admin->argument, F_OK) == 0) {
        return problem_set(&admin->problem, STATUS_ALREADY_EXISTS,
                           "%s exists; name a new folder for each backup", admin->argument);
    }
    data_folder_t backup = {&admin->arena};
    TRY(data_folder_open(&backup, admin->argument, &admin->problem));
    return fill(admin, &backup);
}
