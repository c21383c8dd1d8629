#include "clients/cli/base/data_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/runtime/settings.h"

enum { SECRET_BYTES = 32, LOCK_TRIES = 100, LOCK_RETRY_US = 20000 };

static status_t failed(problem_t *problem, const char *action, const char *path) {
    return problem_set(problem, STATUS_FAILED_PRECONDITION, "cannot %s %s: %s", action, path,
                       strerror(errno));
}

status_t data_folder_open(data_folder_t *folder, const char *path, problem_t *problem) {
    if (!*path) return problem_set(problem, STATUS_INVALID_ARGUMENT, "the folder's name is empty");
    char *above = arena_string(folder->arena, path);
    for (char *slash = above; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(above, slash[1] ? 0777 : 0700);
        *slash = '/';
    }
    if (mkdir(path, 0700) != 0 && errno != EEXIST) return failed(problem, "make the folder", path);
    char absolute[PATH_MAX];
    if (!realpath(arena_printf(folder->arena, "%s/", path), absolute)) {
        return failed(problem, "keep data in", path);
    }
    folder->path = arena_string(folder->arena, absolute);
    return STATUS_OK;
}

char *data_folder_path(data_folder_t *folder, const char *name) {
    return arena_printf(folder->arena, "%s/%s", folder->path, name);
}

status_t data_folder_lock(data_folder_t *folder, problem_t *problem) {
    const char *path = data_folder_path(folder, "lock");
    /* Children inherit the lock, so a new Redis cannot start while the old one is still exiting. */
    int lock = open(path, O_RDWR | O_CREAT, 0600);
    if (lock < 0) return failed(problem, "write", path);
    for (int i = 0; i < LOCK_TRIES; i++, usleep(LOCK_RETRY_US)) {
        if (flock(lock, LOCK_EX | LOCK_NB) == 0) return STATUS_OK;
        if (errno != EWOULDBLOCK) return failed(problem, "lock", path);
    }
    close(lock);
    return problem_set(problem, STATUS_FAILED_PRECONDITION,
                       "another `hap up` is using %s; stop it, or give this one another --data",
                       folder->path);
}

static status_t write_file(const char *path, const char *line, bool is_durable,
                           problem_t *problem) {
    char draft[PATH_MAX];
    const char *name = strrchr(path, '/') + 1;
    snprintf(draft, sizeof draft, "%.*s.%s.new", (int)(name - path), path, name);
    int file = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0) return failed(problem, "write", path);
    bool is_written = dprintf(file, "%s\n", line) > 0 && (!is_durable || fsync(file) == 0) &&
                      rename(draft, path) == 0;
    status_t status = is_written ? STATUS_OK : failed(problem, "write", path);
    close(file);
    return status;
}

status_t write_private_file(const char *path, const char *line, problem_t *problem) {
    return write_file(path, line, false, problem);
}

status_t data_folder_secret(data_folder_t *folder, const char *name, char **secret,
                            problem_t *problem) {
    const char *path = data_folder_path(folder, name);
    status_t status = settings_read_file(folder->arena, path, secret, problem);
    if (status != STATUS_NOT_FOUND) return status;
    uint8_t random[SECRET_BYTES];
    randombytes_buf(random, sizeof random);
    *secret = arena_alloc(folder->arena, 2 * SECRET_BYTES + 1);
    sodium_bin2hex(*secret, 2 * SECRET_BYTES + 1, random, sizeof random);
    return write_file(path, *secret, true, problem);
}
