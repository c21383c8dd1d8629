/* Naming the field at fault. Both macros return from the calling function if `call` fails, and
 * use its `problem`. */
#pragma once

#include "common/base/status.h"

/* "cause" becomes "at: cause". */
#define TRY_FIELD(call, ...)                                                                       \
    do {                                                                                           \
        status_t tried_ = (call);                                                                  \
        if (tried_ != STATUS_OK) return problem_prefix(problem, tried_, __VA_ARGS__);              \
    } while (0)

/* "at: cause" becomes "players[1].at: cause". */
#define TRY_WITHIN(call, ...)                                                                      \
    do {                                                                                           \
        status_t tried_ = (call);                                                                  \
        if (tried_ != STATUS_OK) return problem_within(problem, tried_, __VA_ARGS__);              \
    } while (0)

status_t problem_within(problem_t *problem, status_t status, const char *format, ...)
    PRINTF_LIKE(3, 4);
