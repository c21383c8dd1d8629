/* Reads a time zone's file, in the format of RFC 8536. The C library reads one only for the whole
 * process, and ICU has a copy of the data that the system's updates do not reach. */
#pragma once

#include "common/base/arena.h"
#include "common/base/buffer.h"

typedef struct tzif tzif_t;

/* NULL if the bytes are no such file of version 2 or later. The result points into them. */
const tzif_t *tzif_parse(bytes_t file, arena_t *arena);

/* A zone_offset_fn for a tzif_t. */
int32_t tzif_offset(const void *tzif, int64_t instant);
