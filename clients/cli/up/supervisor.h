/* Keeps child processes running. They die with this process, even if it is killed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/types.h>

#include "common/base/arena.h"
#include "common/runtime/loop.h"

typedef struct {
    const char *name;     /* Such as "lobby-1". */
    const char *pid_file; /* Holds its process id while it runs. */
    char **arguments;     /* NULL-ended. The first is the program: a path, or a name on PATH. */
    int stage;            /* Lower stages are stopped first. */
    const char *service;  /* Such as "lobby"; NULL for Redis. */
    char *variable;       /* "NAME=VALUE", for this child's environment alone. May be NULL. */
    struct sockaddr_storage address; /* Of its admin port, or of Redis. */
    void (*before_start)(
        void *context); /* Runs before its first start and every restart. May be NULL. */
    void *context;

    pid_t pid; /* 0 while it is not running. */
    int64_t started_ms;
    int64_t restart_ms;
    int quick_deaths;
    enum { LINE_CLOSED, LINE_OPEN, LINE_ASKED } watchdog_line;
    int watchdog_socket; /* Unless the line is closed. */
    pid_t watchdog_pid;  /* Of the process that the line was opened to. */
    int silent_ticks;    /* Of the watchdog, since the child started or last answered. */
} child_t;

typedef struct {
    arena_t arena;
    loop_t *loop;
    child_t **children;
    size_t count;
    int signals;
    uv_poll_t signal_poll;
    alarm_t *wait_limit;
    bool is_stopping;
    int stop_requests;  /* How often Ctrl-C, SIGTERM or SIGHUP has come. */
    const char *failed; /* The name of the first child that exited with an error or crashed. */
} supervisor_t;

/* Takes over the signals. Call it before any thread is started. */
void supervisor_init(supervisor_t *supervisor, loop_t *loop);

/* Starts the child in this process's environment. Its strings must outlive the supervisor. */
void supervisor_add(supervisor_t *supervisor, child_t child);

/* Runs the loop until a signal comes, for up to `limit_ms` unless that is -1, and restarts whatever
 * has died: at once, unless it keeps dying just after its start. */
void supervisor_wait(supervisor_t *supervisor, int limit_ms);

/* Stops the children stage by stage with SIGTERM. A stage that takes over
 * `grace_ms` is killed, as is everything at a second request to stop. */
void supervisor_stop(supervisor_t *supervisor, int64_t grace_ms);

/* The supervisor's memory must last until the loop has run once more. */
void supervisor_fini(supervisor_t *supervisor);
