/* The fields that the requests for lists have in common. */
#pragma once

#include <stdint.h>

#include "common/base/status.h"

enum { PAGE_SIZE_DEFAULT = 20, PAGE_SIZE_MAX = 100 };

/* Puts the default in place of 0. */
MUST_CHECK status_t paging_size(uint32_t *size, problem_t *problem);

/* Refuses a page token. */
status_t paging_bad_token(problem_t *problem);
