/* gRPC's server reflection, whose versions v1 and v1alpha have the same messages. It describes the
 * public API and the health service, from the descriptors in schema.h. Nothing here needs I/O. */
#pragma once

#include "common/base/buffer.h"

/* Appends the ServerReflectionResponse to a request. `files_sent` starts at 0 for each stream, and
 * keeps a file from being sent to it twice as another's import. A name that is not found is
 * reported in the response; only a request that asks for nothing fails. */
MUST_CHECK status_t reflection_answer(bytes_t request, uint64_t *files_sent, buffer_t *out,
                                      problem_t *problem);
