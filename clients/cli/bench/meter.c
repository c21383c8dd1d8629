#include "clients/cli/bench/meter.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { TEXT_SIZE = 4096 };

static bool read_text(const char *path, char text[TEXT_SIZE]) {
    FILE *file = fopen(path, "re");
    if (!file) return false;
    text[fread(text, 1, TEXT_SIZE - 1, file)] = '\0';
    fclose(file);
    return true;
}

static bool read_proc(pid_t pid, const char *name, char text[TEXT_SIZE]) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", (int)pid, name);
    return read_text(path, text);
}

status_t meter_open(meter_t *meter, const char *data, problem_t *problem) {
    char text[TEXT_SIZE];
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/pids/*.pid", data);
    glob_t files = {0};
    *meter = (meter_t){0};
    if (glob(pattern, 0, NULL, &files) != 0) files.gl_pathc = 0;
    for (size_t i = 0; i < files.gl_pathc && meter->count < METER_PROCESSES_MAX; i++) {
        if (!read_text(files.gl_pathv[i], text)) continue;
        const char *name = strrchr(files.gl_pathv[i], '/') + 1;
        snprintf(meter->names[meter->count], sizeof meter->names[0], "%.*s",
                 (int)strcspn(name, "."), name);
        meter->pids[meter->count++] = (pid_t)strtol(text, NULL, 10);
    }
    globfree(&files);
    if (meter->count) return STATUS_OK;
    return problem_set(problem, STATUS_FAILED_PRECONDITION, "No `hap up` is running in %s.", data);
}

static double clock_us(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* The process's own total comes from its clock: it is the sum of utime and stime, but not rounded
 * to ticks of 10 ms, which would hide what an idle service uses. */
static bool read_process(pid_t pid, double *all, double *system) {
    enum { UTIME = 11, STIME, CUTIME, CSTIME, FIELD_COUNT };
    char text[TEXT_SIZE];
    clockid_t clock;
    if (!read_proc(pid, "stat", text) || clock_getcpuclockid(pid, &clock) != 0) return false;
    char *rest = strrchr(text, ')');
    if (!rest) return false;
    rest += 2;
    double fields_us[FIELD_COUNT] = {0};
    for (size_t i = 0; i < FIELD_COUNT && rest; i++) {
        fields_us[i] = strtod(strsep(&rest, " "), NULL) * 1e6 / (double)sysconf(_SC_CLK_TCK);
    }
    *all = clock_us(clock) + fields_us[CUTIME] + fields_us[CSTIME];
    *system = fields_us[STIME] + fields_us[CSTIME];
    return true;
}

bool meter_add(const meter_t *meter, usage_t *total, int sign) {
    for (size_t i = 0; i < meter->count; i++) {
        double all;
        double system;
        if (!read_process(meter->pids[i], &all, &system)) return false;
        total->each[i] += sign * all;
        total->all += sign * all;
        total->system += sign * system;
        if (strncmp(meter->names[i], "redis", 5) == 0) total->redis += sign * all;
    }
    total->driver += sign * clock_us(CLOCK_PROCESS_CPUTIME_ID);
    total->wall += sign * clock_us(CLOCK_MONOTONIC);
    return true;
}

double meter_add_rss_kib(const meter_t *meter, double each_kib[METER_PROCESSES_MAX], int sign) {
    static const char key[] = "VmRSS:";
    double total_kib = 0;
    for (size_t i = 0; i < meter->count; i++) {
        char text[TEXT_SIZE];
        const char *line = read_proc(meter->pids[i], "status", text) ? strstr(text, key) : NULL;
        double kib = line ? strtod(line + strlen(key), NULL) : 0;
        each_kib[i] += sign * kib;
        total_kib += kib;
    }
    return total_kib;
}
