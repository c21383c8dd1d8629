/* A phase that has just closed, as plain text appended to a buffer. */
#pragma once

#include "common/match/replay.h"

/* What everybody may know, ready to post. `match` is as that phase left it. */
void report_public(const match_t *match, phase_t phase, uint32_t round, buffer_t *out);

/* The same with every submission, trade and secret. Only for a match that is over. */
void report_revealed(const replay_t *replay, buffer_t *out);
