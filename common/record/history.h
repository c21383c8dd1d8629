/* The reads that replay the log: ListEvents, GetReport, GetPicture, GetHistory and Export. */
#pragma once

#include "common/record/replay.h"

/* Checks the caller and answers one of them. `match` is as `entries` leave it. The reply points
 * only into the call's arena and the match. */
MUST_CHECK status_t history_read(const match_t *match, entries_t entries, const match_call_t *call,
                                 ProtobufCMessage **reply, problem_t *problem);
