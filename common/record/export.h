/* The signed record of a match that is over. Its entries are as they were stored, less what the
 * options in proto/ keep out of an export. */
#pragma once

#include "common/record/replay.h"

/* A larger record goes without `signed_record`, which would double its size. */
enum { SIGNED_RECORD_BYTES_MAX = 7 * 1000 * 1000 };

/* Answers Export from a replay that has not begun. */
MUST_CHECK status_t export_read(const read_t *read, replay_t *replay, problem_t *problem);

/* The digests of the phase that the replay has just closed; NULL unless that phase has a report. */
Hap__V1__Checkpoint *export_checkpoint(const replay_t *replay, arena_t *arena);
