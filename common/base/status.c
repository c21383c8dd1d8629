#include "common/base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "common/base/utf8.h"

static const char *const names[STATUS_COUNT] = {
    "ok",
    "canceled",
    "unknown",
    "invalid_argument",
    "deadline_exceeded",
    "not_found",
    "already_exists",
    "permission_denied",
    "resource_exhausted",
    "failed_precondition",
    "aborted",
    "out_of_range",
    "unimplemented",
    "internal",
    "unavailable",
    "data_loss",
    "unauthenticated",
};

const char *status_name(status_t status) {
    return names[(unsigned)status < STATUS_COUNT ? status : STATUS_UNKNOWN];
}

status_t status_parse(const char *name) {
    for (int status = 0; status < STATUS_COUNT; status++) {
        if (strcmp(names[status], name) == 0) return (status_t)status;
    }
    return STATUS_UNKNOWN;
}

status_t problem_set(problem_t *problem, status_t status, const char *format, ...) {
    if (!problem) return status;
    problem_t written; /* The arguments may point into `problem`. */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(written.text, sizeof written.text, format, arguments);
    va_end(arguments);
    utf8_make_printable(written.text);
    memcpy(problem->text, written.text, strlen(written.text) + 1);
    problem->key[0] = problem->field[0] = '\0';
    problem->prefix_size = problem->params_size = 0;
    return status;
}

status_t problem_prefix(problem_t *problem, status_t status, const char *format, ...) {
    if (!problem) return status;
    char context[PROBLEM_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    problem_t prefixed;
    problem_set(&prefixed, status, "%s: %s", context, problem->text);
    memcpy(problem->text, prefixed.text, sizeof problem->text);
    return status;
}
