/* The signed record of a match that is over. */
#pragma once

#include "common/match/history.h"
#include "common/match/replay.h"

enum { EXPORT_FORMAT = 1 };

MUST_CHECK status_t read_export(const read_t *read);

/* The digests of the phase that has just closed. They depend on no name, and on nothing that an
 * export leaves out. NULL unless the last entry closed a draft round, placement or a round. */
Hap__V1__Checkpoint *export_checkpoint(const replay_t *replay, arena_t *arena);
