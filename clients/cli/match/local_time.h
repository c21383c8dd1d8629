/* Times and days as people type and read them, in the zone of whoever runs `hap`. */
#pragma once

#include "clients/cli/base/text.h"

/* Such as "21:00 EST" for today, and "Mon 2027-01-04 21:00 EST" for another day. */
char *local_time_text(arena_t *arena, int64_t time_ms, int64_t now_ms);

/* Reads such as `21:00`, `9pm`, `tomorrow 21:00`, `friday 9pm` or `2027-01-04 21:00`. What is left
 * out is taken to be the next that fits. */
MUST_CHECK status_t local_time_parse(const char *text, int64_t now_ms, int64_t *time_ms,
                                     problem_t *problem);

/* The name of the reader's zone, such as "Asia/Seoul"; empty if it has none. */
char *local_zone_name(arena_t *arena);

/* Each is a spell_fn for a part of a schedule. The first turns `9pm` into `21:00`. The second turns
 * `Jan 4` into `2027-01-04`, and `Sundays` into `sunday`. */
const char *spell_time_of_day(arena_t *arena, const char *text);
const char *spell_day(arena_t *arena, const char *text);
