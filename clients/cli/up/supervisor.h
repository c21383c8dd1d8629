/* Keeps child processes running. They die with this process, even if it is killed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "common/base/arena.h"

typedef struct {
    const char *name;     /* Such as "lobby-1". */
    const char *pid_file; /* Holds its process id while it runs. */
    char **arguments;     /* NULL-ended. The first is the program: a path, or a name on PATH. */
    int stage;            /* Lower stages are stopped first. */

    pid_t pid; /* 0 while it is not running. */
    int64_t started_ms;
    int64_t restart_ms;
    int quick_deaths;
} child_t;

typedef struct {
    arena_t arena;
    child_t *children;
    size_t count;
    int signals;
    bool is_stopping;
    int stop_requests;  /* How often Ctrl-C, SIGTERM or SIGHUP has come. */
    const char *failed; /* The name of the first child that exited with an error or crashed. */
} supervisor_t;

/* Takes over the signals. Call it before any thread is started. */
void supervisor_init(supervisor_t *supervisor);

/* Starts the child in this process's environment. Its strings must outlive the supervisor. */
void supervisor_add(supervisor_t *supervisor, child_t child);

/* Waits for a signal, for up to `limit_ms` unless that is -1, and restarts whatever has died: at
 * once, unless it keeps dying just after its start. */
void supervisor_wait(supervisor_t *supervisor, int limit_ms);

/* Stops the children stage by stage with SIGTERM, and frees the supervisor. A stage that takes over
 * `grace_ms` is killed, as is everything at a second request to stop. */
void supervisor_fini(supervisor_t *supervisor, int64_t grace_ms);
