/* The report that a host posts after a round or a window. game_record_t describes the hooks. */
#pragma once

#include "common/match/match.h"

void gyul_report(const match_t *match, const char *heading, arena_t *arena, buffer_t *out);
const char *gyul_conclusion(const match_t *match, arena_t *arena);
