/* ReadReport: all that a moderator may read of a match's chat (rule K). */
#pragma once

#include "common/record/history.h"

/* A row of the table in history_reads.c. */
MUST_CHECK status_t conversation_check(const read_t *read, unsigned *parts, problem_t *problem);
MUST_CHECK status_t conversation_read(const read_t *read, const history_t *history, buffer_t *out,
                                      problem_t *problem);
