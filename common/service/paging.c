#include "common/service/paging.h"

status_t paging_size(uint32_t *size, problem_t *problem) {
    if (*size > PAGE_SIZE_MAX)
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "pageSize is %u; a page holds at most %d.", *size, PAGE_SIZE_MAX);
    if (*size == 0) *size = PAGE_SIZE_DEFAULT;
    return STATUS_OK;
}

status_t paging_bad_token(problem_t *problem) {
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "pageToken must be the nextPageToken of the page before, or be left out.");
}
