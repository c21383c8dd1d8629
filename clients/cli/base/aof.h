/* Mends Redis's append-only file after a crash in the middle of a write.
 *
 * Redis skips a transaction that the file ends in, but leaves that transaction's first commands in
 * the file and appends after them. Its next start then applies them, which puts a record that was
 * never committed into a match's log. */
#pragma once

#include <sys/types.h>

#include "common/base/status.h"

/* Cuts an unfinished transaction off the append-only file in Redis's `dir`, and says in `dropped`
 * how many bytes went. Redis must not be running. Damage of any other kind is left for Redis to
 * report, and a folder that has no such file is fine. */
MUST_CHECK status_t aof_trim(const char *dir, off_t *dropped, problem_t *problem);
