#include "common/runtime/png.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/runtime/log.h"

#define PROGRAM "rsvg-convert"

enum { POLL_MS = 10, NICENESS = 10, STREAM_COUNT = 3, READ_SIZE = 64 * 1024 };

struct png_job {
    list_t link;
    png_done_fn *done; /* NULL once the job that is being drawn is cancelled. */
    void *context;
    size_t size;
    uint8_t svg[];
};

/* The first job is the one that is being drawn, if there is a child. */
static struct {
    loop_t *loop;
    alarm_t *alarm; /* NULL until the first job. */
    list_t jobs;
    size_t count;
    pid_t child;
    int64_t deadline_ms;
    /* The child's standard input, output and error are files in memory. Unlike a pipe, such a file
     * never makes either side wait, and unlike a temporary file it needs no writable disk. */
    int streams[STREAM_COUNT];
} queue;

static png_job_t *first_job(void) {
    return CONTAINER_OF(queue.jobs.next, png_job_t, link);
}

static void drop(png_job_t *job) {
    list_remove(&job->link);
    queue.count--;
    free(job);
}

static void close_streams(void) {
    for (int i = 0; i < STREAM_COUNT; i++)
        if (queue.streams[i] >= 0) close(queue.streams[i]);
    queue.child = 0;
}

static void read_stream(int stream, buffer_t *out) {
    for (;;) {
        uint8_t *room = buffer_reserve(out, READ_SIZE);
        ssize_t size = pread(queue.streams[stream], room, READ_SIZE, (off_t)out->size);
        if (size <= 0) return;
        out->size += (size_t)size;
    }
}

/* Returns 0 or an errno. uv_spawn() would fork, which stops the loop for as long as it takes to
 * copy the page tables of a large cache. The child gets no environment, since ours has secrets. */
static int spawn(const png_job_t *job) {
    int error = 0;
    for (int i = 0; i < STREAM_COUNT; i++) {
        queue.streams[i] = memfd_create("picture", MFD_CLOEXEC);
        if (queue.streams[i] < 0) error = errno;
    }
    if (error) return error;
    if (pwrite(queue.streams[STDIN_FILENO], job->svg, job->size, 0) != (ssize_t)job->size)
        return ENOSPC;

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAM_COUNT; i++)
        posix_spawn_file_actions_adddup2(&actions, queue.streams[i], i);
    posix_spawn_file_actions_addclosefrom_np(&actions, STREAM_COUNT);
    char *arguments[] = {PROGRAM, "--format=png", NULL};
    char *environment[] = {NULL};
    error = posix_spawnp(&queue.child, PROGRAM, &actions, NULL, arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    if (!error) setpriority(PRIO_PROCESS, (id_t)queue.child, NICENESS);
    return error;
}

static void finish(status_t status) {
    buffer_t png = {0};
    if (status == STATUS_OK) read_stream(STDOUT_FILENO, &png);
    close_streams();
    png_done_fn *done = first_job()->done;
    void *context = first_job()->context;
    drop(first_job());
    if (queue.count) alarm_set(queue.alarm, 0);
    if (done) done(status, buffer_bytes(&png), context);
    buffer_fini(&png);
}

static void start(void) {
    int error = spawn(first_job());
    if (error) {
        log_warn("cannot run " PROGRAM ", from the package librsvg2-bin, to draw a PNG: %s",
                 strerror(error));
        finish(error == ENOENT ? STATUS_UNIMPLEMENTED : STATUS_INTERNAL);
        return;
    }
    queue.deadline_ms = loop_now_ms(queue.loop) + PNG_TIMEOUT_MS;
    alarm_set(queue.alarm, POLL_MS);
}

static void log_failure(bool is_late) {
    buffer_t said = {0};
    read_stream(STDERR_FILENO, &said);
    log_warn(PROGRAM " %s: %s", is_late ? "took too long" : "failed", buffer_text(&said));
    buffer_fini(&said);
}

static void check_child(void) {
    int exit_status = 0;
    bool is_late = loop_now_ms(queue.loop) >= queue.deadline_ms;
    pid_t ended = waitpid(queue.child, &exit_status, WNOHANG);
    if (ended == 0) {
        if (is_late) kill(queue.child, SIGKILL);
        alarm_set(queue.alarm, POLL_MS);
        return;
    }
    bool is_drawn = ended > 0 && exit_status == 0;
    if (!is_drawn && first_job()->done) log_failure(is_late);
    finish(is_drawn ? STATUS_OK : STATUS_INTERNAL);
}

static void on_alarm(void *context) {
    (void)context;
    if (queue.child)
        check_child();
    else if (queue.count)
        start();
}

png_job_t *png_render(loop_t *loop, bytes_t svg, png_done_fn *done, void *context) {
    if (queue.count == PNG_JOBS_MAX) return NULL;
    if (!queue.alarm) {
        queue.loop = loop;
        queue.alarm = alarm_new(loop, on_alarm, NULL);
        list_init(&queue.jobs);
    }
    png_job_t *job = memory_new(sizeof *job + svg.size);
    *job = (png_job_t){.done = done, .context = context, .size = svg.size};
    if (svg.size) memcpy(job->svg, svg.data, svg.size);
    list_init(&job->link);
    list_append(&queue.jobs, &job->link);
    if (++queue.count == 1) alarm_set(queue.alarm, 0);
    return job;
}

bool png_is_installed(void) {
    const char *folders = getenv("PATH");
    if (!folders) folders = "/bin:/usr/bin"; /* As posix_spawnp() has it. */
    while (*folders) {
        size_t length = strcspn(folders, ":");
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s/" PROGRAM, (int)length, folders);
        if (access(path, X_OK) == 0) return true;
        folders += length + (folders[length] == ':');
    }
    return false;
}

void png_cancel(png_job_t **job) {
    if (!*job) return;
    if (queue.child && *job == first_job()) {
        (*job)->done = NULL;
        kill(queue.child, SIGKILL);
    } else {
        drop(*job);
    }
    *job = NULL;
}

void png_stop(void) {
    if (!queue.alarm) return;
    if (queue.child) {
        kill(queue.child, SIGKILL);
        waitpid(queue.child, NULL, 0);
        close_streams();
    }
    LIST_EACH(link, &queue.jobs) drop(CONTAINER_OF(link, png_job_t, link));
    alarm_destroy(&queue.alarm);
}
