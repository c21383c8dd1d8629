/* Reads protobuf from outside as protobuf specifies, and leaves it in one plain form, on which all
 * of our own readers agree. They would not on every message: wire_find() cannot merge, and
 * protobuf-c refuses groups, keeps unknown fields, and merges some fields wrongly. */
#pragma once

#include "common/base/message.h"

/* Makes `wire` a message that passes wire_validate(), or fails with INVALID_ARGUMENT. One that
 * passes already, as those of stock clients do, stays where it is. Any other is written again in
 * the arena: unknown fields and fields of the wrong wire type are dropped, the last value of a
 * single field or a oneof is kept, and the parts of a message are merged. */
MUST_CHECK status_t wire_canonicalize(arena_t *arena, const ProtobufCMessageDescriptor *descriptor,
                                      bytes_t *wire, problem_t *problem);
