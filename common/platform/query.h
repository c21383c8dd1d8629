/* The fields that the requests for lists have in common. */
#pragma once

#include <stdint.h>

#include "common/base/match_id.h"
#include "common/base/status.h"

enum { PAGE_SIZE_DEFAULT = 20, PAGE_SIZE_MAX = 100 };

MUST_CHECK status_t query_game(const char *text, game_kind_t *game, problem_t *problem);

/* Puts the default in place of 0. */
MUST_CHECK status_t query_page_size(uint32_t *size, problem_t *problem);

/* Refuses a page token. */
status_t query_bad_token(problem_t *problem);
