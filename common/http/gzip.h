/* Inflating a request that came as gzip. */
#pragma once

#include "common/base/arena.h"
#include "common/base/buffer.h"

/* The most that gzip_inflate() will make of it, found without inflating anything. gzip ends with
 * the inflated size, and a stream that yields more than that is refused. */
size_t gzip_inflated_size(bytes_t gzip, size_t size_max);

/* Replaces `bytes` with what they inflate to, in the arena. Empty input stays empty. */
MUST_CHECK status_t gzip_inflate(arena_t *arena, bytes_t *bytes, size_t size_max,
                                 problem_t *problem);
