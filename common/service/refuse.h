/* Passing a failure of Redis on to a caller. */
#pragma once

#include "common/rpc/server.h"
#include "common/store/redis.h"

/* Says whether the result is a failure. If it is, the call has been refused with it, and is gone.
 */
static inline bool refuse_failure(rpc_call_t *call, const redis_result_t *result) {
    if (result->status != STATUS_OK) rpc_refuse(call, result->status, result->problem);
    return result->status != STATUS_OK;
}
