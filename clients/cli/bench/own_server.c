#include "clients/cli/bench/own_server.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/memory.h"

/* Other HAP_* settings pass through, so that their effect can be measured. */
static void exec_server(const own_server_t *server, const server_options_t *options, int output) {
    static const char *const operators_own[] = {
        "HAP_REDIS_URL",      "HAP_REDIS_URL_FILE", "HAP_API_KEY", "HAP_API_KEY_FILE",
        "HAP_SECRET",         "HAP_SECRET_FILE",    "HAP_HOST",    "HAP_RPC_HOST",
        "HAP_ADVERTISE_HOST", "HAP_ADMIN_HOST"};
    for (size_t i = 0; i < COUNT_OF(operators_own); i++) unsetenv(operators_own[i]);
    setenv("HAP_REDIS_SYNC", options->fsync, 1);
    setenv("HAP_RPC_ENCRYPTION", options->curve ? "on" : "auto", 1);
    setenv("HAP_LOG_LEVEL", "warn", 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    /* Its own process group keeps Ctrl-C from reaching it. The benchmark stops it itself. */
    setpgid(0, 0);
    signal(SIGTTOU, SIG_IGN);
    dup2(output, STDOUT_FILENO);
    char replicas[16];
    snprintf(replicas, sizeof replicas, "%u", options->replicas);
    execl("/proc/self/exe", "hap", "up", "--port", "0", "--data", server->data, "--replicas",
          replicas, (char *)NULL);
    _exit(1);
}

status_t own_server_start(own_server_t *server, const server_options_t *options,
                          problem_t *problem) {
    const char *root = getenv("TMPDIR");
    snprintf(server->data, sizeof server->data, "%s/hap-bench-XXXXXX",
             root && *root ? root : "/tmp");
    int output[2];
    if (!mkdtemp(server->data) || pipe2(output, O_CLOEXEC) != 0) {
        return problem_set(problem, STATUS_FAILED_PRECONDITION, "%s cannot be made: %s.",
                           server->data, strerror(errno));
    }
    fflush(NULL);
    server->pid = fork();
    if (server->pid == 0) exec_server(server, options, output[1]);
    close(output[1]);
    /* `hap up` prints nothing until it is ready, so this read is the wait. */
    char greeting[PIPE_BUF];
    ssize_t count = read(output[0], greeting, sizeof greeting);
    close(output[0]);
    if (count > 0) return STATUS_OK;
    return problem_set(problem, STATUS_FAILED_PRECONDITION, "`hap up` did not start.");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void own_server_stop(own_server_t *server) {
    if (server->pid > 0) {
        kill(server->pid, SIGTERM);
        while (waitpid(server->pid, NULL, 0) < 0 && errno == EINTR) continue;
    }
    if (*server->data) nftw(server->data, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    *server = (own_server_t){0};
}
