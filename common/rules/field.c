#include "common/rules/field.h"

#include <stdarg.h>
#include <stdio.h>

status_t problem_within(problem_t *problem, status_t status, const char *format, ...) {
    if (!problem) return status;
    char parent[PROBLEM_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(parent, sizeof parent, format, arguments);
    va_end(arguments);
    return problem_set(problem, status, "%s.%s", parent, problem->text);
}
