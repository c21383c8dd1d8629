#include "clients/cli/up/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clients/cli/base/data_folder.h"
#include "clients/cli/client/client.h"
#include "common/runtime/log.h"

enum {
    QUICK_DEATH_MS = 2000,
    FREE_RESTARTS = 3,
    BACKOFF_MS = 100,
    BACKOFF_DOUBLINGS_MAX = 6,
    STOP_POLL_MS = 100,
    EXIT_CANNOT_RUN = 127,
};

static void end_wait(void *context) {
    uv_stop(&((supervisor_t *)context)->loop->uv);
}

static void on_signal(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    end_wait(poll->data);
}

void supervisor_init(supervisor_t *supervisor, loop_t *loop) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    struct sigaction hangup;
    sigaction(SIGHUP, NULL, &hangup);
    if (hangup.sa_handler != SIG_IGN) sigaddset(&set, SIGHUP); /* Unless under nohup. */
    signal(SIGCHLD, SIG_DFL);
    signal(SIGPIPE, SIG_IGN);
    sigprocmask(SIG_BLOCK, &set, NULL);
    *supervisor =
        (supervisor_t){.loop = loop, .signals = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK)};
    supervisor->wait_limit = alarm_new(loop, end_wait, supervisor);
    uv_poll_init(&loop->uv, &supervisor->signal_poll, supervisor->signals);
    supervisor->signal_poll.data = supervisor;
    uv_poll_start(&supervisor->signal_poll, UV_READABLE, on_signal);
}

static _Noreturn void exec_child(const child_t *child, pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(EXIT_CANNOT_RUN);
    /* Its own process group keeps Ctrl-C from reaching it, so that we can stop it in turn. */
    setpgid(0, 0);
    signal(SIGTTOU, SIG_IGN);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    if (child->variable) putenv(child->variable);
    execvp(child->arguments[0], child->arguments);
    log_error("cannot run %s: %s", child->arguments[0], strerror(errno));
    _exit(EXIT_CANNOT_RUN);
}

static void start(child_t *child) {
    if (child->before_start) child->before_start(child->context);
    pid_t parent = getpid();
    pid_t pid = fork();
    if (pid == 0) exec_child(child, parent);
    child->started_ms = monotonic_ms();
    if (pid < 0) {
        log_error("cannot start %s: %s", child->name, strerror(errno));
        child->restart_ms = child->started_ms + QUICK_DEATH_MS;
        return;
    }
    child->pid = pid;
    child->silent_ticks = 0;
    char line[16];
    problem_t problem;
    snprintf(line, sizeof line, "%d", (int)pid);
    if (write_private_file(child->pid_file, line, &problem) != STATUS_OK) {
        log_warn("%s", problem.text);
    }
}

void supervisor_add(supervisor_t *supervisor, child_t child) {
    supervisor->children =
        arena_grow(&supervisor->arena, supervisor->children, supervisor->count, sizeof(child_t *));
    supervisor->children[supervisor->count] = arena_copy(&supervisor->arena, &child, sizeof child);
    start(supervisor->children[supervisor->count++]);
}

static void note_death(supervisor_t *supervisor, child_t *child, int status) {
    child->pid = 0;
    int signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    bool was_asked_to_stop = status == 0 || signal_number == SIGTERM;
    bool has_failed = !was_asked_to_stop && signal_number != SIGKILL;
    if (has_failed && !supervisor->failed) supervisor->failed = child->name;
    bool is_quick = has_failed && monotonic_ms() - child->started_ms < QUICK_DEATH_MS;
    child->quick_deaths = is_quick ? child->quick_deaths + 1 : 0;
    int doublings = child->quick_deaths - FREE_RESTARTS;
    if (doublings > BACKOFF_DOUBLINGS_MAX) doublings = BACKOFF_DOUBLINGS_MAX;
    child->restart_ms = monotonic_ms() + (doublings > 0 ? BACKOFF_MS << doublings : 0);
    if (supervisor->is_stopping || doublings > 0) unlink(child->pid_file);

    if (supervisor->is_stopping && was_asked_to_stop) return;
    if (signal_number) {
        log_warn("%s ended: %s", child->name, strsignal(signal_number));
    } else {
        log_warn("%s ended with code %d", child->name, WEXITSTATUS(status));
    }
}

static void take_signals(supervisor_t *supervisor, int limit_ms) {
    uv_update_time(&supervisor->loop->uv);
    if (limit_ms >= 0) alarm_set(supervisor->wait_limit, limit_ms);
    uv_run(&supervisor->loop->uv, UV_RUN_DEFAULT);
    alarm_stop(supervisor->wait_limit);
    struct signalfd_siginfo info;
    while (read(supervisor->signals, &info, sizeof info) == sizeof info) {
        if (info.ssi_signo != SIGCHLD) supervisor->stop_requests++;
    }
    int status = 0;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        for (size_t i = 0; i < supervisor->count; i++) {
            child_t *child = supervisor->children[i];
            if (child->pid == pid) note_death(supervisor, child, status);
        }
    }
}

void supervisor_wait(supervisor_t *supervisor, int limit_ms) {
    for (size_t i = 0; i < supervisor->count; i++) {
        child_t *child = supervisor->children[i];
        if (!child->pid && child->restart_ms <= monotonic_ms()) start(child);
        if (child->pid) continue;
        int64_t delay_ms = child->restart_ms - monotonic_ms();
        if (limit_ms < 0 || delay_ms < limit_ms) limit_ms = delay_ms > 0 ? (int)delay_ms : 0;
    }
    take_signals(supervisor, limit_ms);
}

/* Returns how many children of the stage are running. Signal 0 counts them and sends nothing. */
static size_t signal_stage(const supervisor_t *supervisor, int stage, int signal_number) {
    size_t running = 0;
    for (size_t i = 0; i < supervisor->count; i++) {
        const child_t *child = supervisor->children[i];
        if (!child->pid || child->stage != stage) continue;
        kill(child->pid, signal_number);
        running++;
    }
    return running;
}

void supervisor_stop(supervisor_t *supervisor, int64_t grace_ms) {
    supervisor->is_stopping = true;
    int last_stage = 0;
    for (size_t i = 0; i < supervisor->count; i++) {
        const child_t *child = supervisor->children[i];
        if (child->stage > last_stage) last_stage = child->stage;
        if (!child->pid) unlink(child->pid_file);
    }
    for (int stage = 0; stage <= last_stage; stage++) {
        /* A frozen child is woken first, since a SIGCONT that reached it as it ended could hang
         * LeakSanitizer's last check. */
        signal_stage(supervisor, stage, SIGCONT);
        signal_stage(supervisor, stage, SIGTERM);
        int64_t end_ms = monotonic_ms() + grace_ms;
        while (signal_stage(supervisor, stage, 0) > 0) {
            if (monotonic_ms() > end_ms || supervisor->stop_requests > 1) {
                signal_stage(supervisor, stage, SIGKILL);
            }
            take_signals(supervisor, STOP_POLL_MS);
        }
    }
}

void supervisor_fini(supervisor_t *supervisor) {
    alarm_destroy(&supervisor->wait_limit);
    uv_close((uv_handle_t *)&supervisor->signal_poll, NULL);
    close(supervisor->signals);
    arena_fini(&supervisor->arena);
}
