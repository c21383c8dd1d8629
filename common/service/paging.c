#include "common/service/paging.h"

#include "common/base/refusal.h"

status_t paging_size(uint32_t *size, problem_t *problem) {
    if (*size > PAGE_SIZE_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_PAGE_TOO_LARGE, .field = "pageSize",
                      .count = *size, .max = PAGE_SIZE_MAX);
    if (*size == 0) *size = PAGE_SIZE_DEFAULT;
    return STATUS_OK;
}

status_t paging_bad_token(problem_t *problem) {
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_PAGE_BAD_TOKEN, .field = "pageToken");
}
