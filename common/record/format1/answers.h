/* The answer parser that matches of format 1 were played with. */
#pragma once

#include "common/base/arena.h"
#include "hap/v1/record.pb-c.h"

/* The answers in a message, as the newest format stores them; NULL if it cannot be read. */
Hap__V1__Decisions *format1_read_answers(const char *text, arena_t *arena);
