/* A schedule as a host types it, and as `hap` says it back. */
#pragma once

#include "clients/cli/base/text.h"
#include "common/match/schedule.h"

/* Changes a schedule by words such as `9pm Asia/Seoul from Jan 4 skip sunday, Jan 10`. Any part may
 * be left out. Days to skip are added, and `skip none` clears them. */
MUST_CHECK status_t schedule_text_read(arena_t *arena, words_t words, schedule_t *schedule,
                                       problem_t *problem);

/* Adds the days that words such as `sunday, Jan 10` name. */
void schedule_text_add_skips(arena_t *arena, words_t words, schedule_t *schedule);

/* Such as "21:00, Asia/Seoul time, from 2027-01-04, but not on sunday". */
char *schedule_text(arena_t *arena, const schedule_t *schedule);
