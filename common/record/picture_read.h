/* GetPicture, as a reader in history_reads.c. It always answers with an SVG, of which the gateway
 * makes a PNG if that was asked for. */
#pragma once

#include "common/match/reads.h"
#include "common/record/history.h"

MUST_CHECK status_t picture_read_check(const read_t *read, unsigned *parts, problem_t *problem);
MUST_CHECK status_t picture_read_answer(const read_t *read, const history_t *history, buffer_t *out,
                                        problem_t *problem);
